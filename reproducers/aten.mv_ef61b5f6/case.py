import torch


def f(x: "s8[1,1]", w: "s8[1]"):
    y = torch.mv(x, w)
    return y
