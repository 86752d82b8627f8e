import torch


def f(x: "s32[2]"):
    add = x.add_(1)
    split_sizes2 = torch.split(add, [1, 1])
    part2 = split_sizes2[1]
    return part2


RESULTS = "return, x"
