"""Gives exact figures from tables. `planning/` makes a `TableQuery` of a question, and the tool `query` runs it."""
