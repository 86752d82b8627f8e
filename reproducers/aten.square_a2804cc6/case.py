import torch


def f(x: "s8[]"):
    y = torch.square(x)
    return y
