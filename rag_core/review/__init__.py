"""Puts one question to each of many documents, in chat or as a saved grid. Its tool is `review`."""
