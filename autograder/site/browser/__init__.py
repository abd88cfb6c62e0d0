"""The Python that runs in a student's browser, beside the release's own modules."""
