"""Marks and feedback, in the files that each LMS takes back."""
