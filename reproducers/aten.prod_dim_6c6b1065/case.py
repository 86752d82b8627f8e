import torch


def f(x: "f32[]"):
    y = torch.prod(x, 0)
    return y
