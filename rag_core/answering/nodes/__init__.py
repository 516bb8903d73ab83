"""The steps of the workflow. Each is a function of the state and the tools, and returns what it adds."""
