"""The rows of gpu_side_by_side.py."""
