"""Search in acts and judgments, which follows provisions by their numbers."""
