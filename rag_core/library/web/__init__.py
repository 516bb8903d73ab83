"""Fetches web pages and sites. Nothing is fetched unless a person asks for it."""
