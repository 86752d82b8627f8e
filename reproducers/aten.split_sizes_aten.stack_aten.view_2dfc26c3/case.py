import torch


def f(x: "s32[2,4]"):
    split_sizes = torch.split(x, [0, 4], 1)
    part = split_sizes[1]
    view = part.reshape([2, 2, 2])
    y = torch.stack([view])
    return y
