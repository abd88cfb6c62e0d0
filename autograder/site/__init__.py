"""The static site in which students do the labs. See docs/site.md."""
