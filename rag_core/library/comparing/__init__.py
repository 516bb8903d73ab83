"""Which documents are versions of one another, and what changed between two."""
