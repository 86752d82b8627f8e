import torch


def f(x: "f16[]"):
    y = torch.abs(x)
    return y
