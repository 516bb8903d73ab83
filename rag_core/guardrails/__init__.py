"""Checks on what a language model writes. Trust comes from these, not from the prompt."""
