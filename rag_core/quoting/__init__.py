"""Turns evidence into the lines of an answer."""
