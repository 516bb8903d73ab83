"""Provisions, the acts that they are in, and mentions of them in text. Pure functions, with no list of acts."""
