"""The exchange with the language model: its instructions, its prompts and its replies."""
