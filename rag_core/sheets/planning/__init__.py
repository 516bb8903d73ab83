"""Reads a question about a table with no language model, in three steps.

`linking` ties the question's spans to columns, values and operations. `listing` makes the well-typed queries that
those links allow. `ranking` weighs them, by weights that `benchmarks.fitting.sheets` fits to labelled questions.
"""
