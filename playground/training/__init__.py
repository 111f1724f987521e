"""Resumable runs, stacks of runs, and the scheduler that shares time between them."""
