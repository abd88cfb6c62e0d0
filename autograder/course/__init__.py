"""A course as it lies on disk: labs, masters, mistakes and tables."""
