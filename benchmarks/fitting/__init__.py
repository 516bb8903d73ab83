"""Fits the weights by which sentences are ranked and judged."""
