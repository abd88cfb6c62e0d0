"""Everything that is derived from stored results."""
