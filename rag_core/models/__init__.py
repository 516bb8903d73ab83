"""The local models. Each is loaded on first use, once for the whole process."""
