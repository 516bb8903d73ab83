"""The lines of an answer: a quote with what must come with it, whose words it is, and how it is set out."""
