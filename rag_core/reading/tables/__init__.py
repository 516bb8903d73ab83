"""Gives each column of a table a kind, and each cell its value."""
