"""One module a format, each with `read(data) -> Reading`. `file_types` says which reads what."""
