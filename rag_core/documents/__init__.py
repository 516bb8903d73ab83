"""Goes through documents in order: summaries, lists, and more of what was quoted. Its tool is `read`."""
