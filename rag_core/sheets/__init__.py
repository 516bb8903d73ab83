"""Gives exact figures from tables. `planning/` turns a question into a `TableQuery`, and `outcomes.query` runs it."""
