"""From evidence to the lines of an answer."""
