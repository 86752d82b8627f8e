import torch


def f(x: "s32[2]"):
    split = torch.split(x, 1)
    part = split[1]
    squeeze = part.squeeze([0])
    part2 = split[0]
    squeeze2 = part2.squeeze([0])
    return squeeze, squeeze2
