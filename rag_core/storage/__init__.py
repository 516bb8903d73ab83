"""The catalog and the originals, which are the truth, and the index, which is rebuilt from them."""
