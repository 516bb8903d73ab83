"""Reads a question once, and says in a `Plan` what it wants."""
