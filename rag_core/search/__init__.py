"""From a query to `Evidence`: the best passages and sentences, and how sure we are. `finding.py` is the way in."""
