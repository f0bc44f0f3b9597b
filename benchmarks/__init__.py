"""Whole processes, timed in turn with their baselines. Run by `make bench`."""
