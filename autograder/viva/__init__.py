"""The oral exam: a lab's bank of questions, and the sheets that are dealt from it."""
