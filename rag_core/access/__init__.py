"""Who may do what: tokens for the API, and accounts for the app."""
