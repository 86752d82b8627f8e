import torch


def f(x: "s32[3]"):
    split_sizes = torch.split(x, [1, 1, 1])
    part = split_sizes[2]
    y = torch.cat([part])
    return y
