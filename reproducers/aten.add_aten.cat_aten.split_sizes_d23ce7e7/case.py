import torch


def f(x: "s32[2]"):
    split_sizes = torch.split(x, [1, 1])
    part = split_sizes[0]
    part2 = split_sizes[1]
    cat = torch.cat([part, part2])
    add = x.add_(1)
    return cat


RESULTS = "return, x"
