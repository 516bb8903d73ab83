"""From a query to the best passages: keywords and vectors, fused, then the cross-encoder."""
