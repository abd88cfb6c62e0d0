"""Makes, builds, releases and audits a course."""
