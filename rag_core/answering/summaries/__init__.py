"""Summaries: which documents are meant, and their key sentences."""
