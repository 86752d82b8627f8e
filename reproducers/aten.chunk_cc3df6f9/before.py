import torch


def f(x: "s32[3]"):
    split = torch.split(x, 2)
    y = split[1]
    return y
