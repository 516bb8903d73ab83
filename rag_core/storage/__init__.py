"""Stores the catalog and the originals, which are the source of truth, and the index that is rebuilt from them."""
