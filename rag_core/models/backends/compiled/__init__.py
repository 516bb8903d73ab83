"""BERT-family models on ONNX Runtime, with 8-bit weights, built in memory from their ordinary checkpoints.

On a processor this is nearly twice as fast as torch, starts without importing it, and takes a fraction of the memory.
"""
