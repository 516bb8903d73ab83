"""Who may do what: accounts, tokens, and the rights of each."""
