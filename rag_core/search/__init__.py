"""Turns a query into `Evidence`: the best passages and sentences, and how sure we are. Start at `finding.py`."""
