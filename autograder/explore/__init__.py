"""`clusterlab explore`: the instructor's answer sheet for a table. Never part of a release."""
