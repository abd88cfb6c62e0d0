"""Small edits of a student's own code, each with the odds that it undoes a slip."""
