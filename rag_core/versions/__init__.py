"""Says what differs between versions of a document. Its tool is `changes`."""
