import torch


def f(x: "u8[]"):
    y = torch.all(x)
    return y
