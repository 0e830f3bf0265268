"""The manual's measured tables and plots."""
