import torch


def f(x: "u8[]"):
    y = torch.any(x)
    return y
