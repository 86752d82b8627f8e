import torch


def f(x: "s32[2,4]"):
    split_sizes = torch.split(x, [0, 4], 1)
    part = split_sizes[1]
    permute = part.permute([1, 0])
    y = permute.reshape([1, 2, 2, 2])
    return y
