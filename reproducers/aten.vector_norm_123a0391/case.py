import torch


def f(x: "f32[]"):
    y = torch.linalg.vector_norm(x, 2, [0])
    return y
