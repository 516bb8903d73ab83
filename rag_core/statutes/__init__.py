"""Answers a question that names a provision by its number. Its tool is `provision`."""
