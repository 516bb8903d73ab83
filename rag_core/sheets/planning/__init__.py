"""A question to a `TableQuery`, with no language model.

`scanning` cuts it into tokens, `conditions` makes filters of some, and `roles` gives the rest their parts. Every word
must find a place, or nothing is computed.
"""
