import torch


def f(x: "s8[1]", w: "s8[1,1]"):
    y = torch.nn.functional.linear(x, w)
    return y
