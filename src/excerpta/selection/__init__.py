"""The only place that picks sentences."""
