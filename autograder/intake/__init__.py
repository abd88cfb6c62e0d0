"""From what an LMS handed over to one submission per student. Nothing here runs their code."""
