"""`Assistant`: the workflow from a question to an answer."""
