"""Counts and totals over all the rows of a spreadsheet. A question is mapped to columns by rules, never to code."""
