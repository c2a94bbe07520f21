"""Training, and the only importer of torch."""
