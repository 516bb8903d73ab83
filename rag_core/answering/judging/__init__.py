"""Says in a `Verdict` how likely what was found is to answer, and who answers."""
