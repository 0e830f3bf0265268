"""The library and its peers as worker processes, which take turns on the same memory."""
