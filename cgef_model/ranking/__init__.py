"""Serving with NumPy and ONNX Runtime: signals, scores and paths."""
