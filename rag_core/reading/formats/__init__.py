"""Each format has a module with `read(data) -> Reading`. `file_types` says which module reads which file."""
