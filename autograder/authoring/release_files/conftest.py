"""Lets plain `pytest` run the public tests in this folder."""

pytest_plugins = ["autograder.checks.plugin"]
