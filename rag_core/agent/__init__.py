"""The language model: its prompts, its steps and its small tasks."""
