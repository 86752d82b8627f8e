import torch


def f(x: "s32[]"):
    y = torch.full_like(x, 0.1, dtype=torch.float64)
    return y
