"""Examples, and the scripts that fit the shipped models to them."""
