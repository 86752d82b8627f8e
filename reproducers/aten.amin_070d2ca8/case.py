import torch


def f(x: "s8[8]"):
    y = torch.amin(x)
    return y
