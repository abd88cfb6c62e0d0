"""What grading stores, and what people add to it."""
