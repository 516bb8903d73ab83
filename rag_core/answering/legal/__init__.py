"""Answers that come from the reference graph."""
