"""The Inspector's tabs."""
