import torch


def f(x: "s32[3]"):
    split = torch.split(x, 1)
    part = split[2]
    y = torch.stack([part])
    return y
