"""Answers written by a language model: prompts, the search agent and the checks on its replies."""
