"""The tables and plots of doc/accuracy.md and doc/performance.md."""
