"""`python -m rag_core` is the `footnote` command."""

from rag_core.cli import main

main()
