"""Search of one whole document for a known kind of clause."""
