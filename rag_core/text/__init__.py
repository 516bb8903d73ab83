"""Pure functions on text: normalising, sentences, language and search terms."""
