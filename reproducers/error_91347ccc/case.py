import torch


def f(x: "s32[1,2]"):
    split_sizes = torch.split(x, [1, 1], 1)
    part = split_sizes[0]
    part2 = split_sizes[1]
    y = torch.cat([part, part2], 1)
    return y
