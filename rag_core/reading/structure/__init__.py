"""What a document's blocks say of its structure: its headings' levels, its contents, its back matter and its title."""
