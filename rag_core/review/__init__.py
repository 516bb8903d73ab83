"""A table of answers, with a row for each document: its cells, its lists of questions, and its exports."""
