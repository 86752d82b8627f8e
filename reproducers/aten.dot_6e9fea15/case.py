import torch


def f(x: "s8[1]", w: "s8[1]"):
    y = torch.dot(x, w)
    return y
