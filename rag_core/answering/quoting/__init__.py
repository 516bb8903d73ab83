"""Answers made of quotes, which need no language model."""
