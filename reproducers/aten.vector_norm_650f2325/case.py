import torch


def f(x: "f32[1]"):
    y = torch.linalg.vector_norm(x, 2.0, None, keepdim=True)
    return y
