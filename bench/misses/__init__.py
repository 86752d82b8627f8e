"""How many wrong rewrites `misfold diff` lets pass. It runs in an environment that has onnx."""
