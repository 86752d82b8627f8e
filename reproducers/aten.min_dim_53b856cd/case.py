import torch


def f(x: "s16[1]"):
    min_dim = torch.min(x, 0)
    y = min_dim[0]
    return y
