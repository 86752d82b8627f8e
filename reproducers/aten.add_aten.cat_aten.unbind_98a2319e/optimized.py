import torch


def f(x: "s32[1,1,1]"):
    add = x.add_(1)
    unbind2 = torch.unbind(add, 1)
    part2 = unbind2[0]
    return part2


RESULTS = "return, x"
