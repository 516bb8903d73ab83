"""Turns a question into a `TableQuery`, with no language model.

`scanning` cuts the question into tokens, `conditions` makes filters of some, and `roles` gives the rest their roles.
Every word must find a place, or nothing is computed.
"""
