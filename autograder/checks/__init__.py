"""Judges answers and runs pytest suites on a submission, for public and hidden tests alike."""
