"""Trains the reader. docs/development.md has the command."""
