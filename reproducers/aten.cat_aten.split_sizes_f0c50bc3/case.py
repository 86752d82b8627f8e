import torch


def f(x: "s32[1]"):
    split_sizes = torch.split(x, [0, 0, 1])
    part = split_sizes[2]
    y = torch.cat([part])
    return y
