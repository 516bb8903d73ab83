"""What runs the models: ONNX Runtime or torch for the local ones, and a server for the chat model."""
