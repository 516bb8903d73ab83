"""What a running app's pages and API share."""
