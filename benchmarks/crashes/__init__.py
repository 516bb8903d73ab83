"""Kills Footnote in the middle of each kind of change, and checks what the next start finds."""
