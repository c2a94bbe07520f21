"""Summarizing a whole corpus: in this process, in worker processes or on Ray."""
