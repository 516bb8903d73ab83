"""The library: chunking, adding and removing documents, and filling in their vectors."""
