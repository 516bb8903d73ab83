"""The `retrieve` step: which searches a question gets."""
