import torch


def f(x: "s32[3,1]"):
    unbind = torch.unbind(x)
    part = unbind[0]
    part2 = unbind[1]
    part3 = unbind[2]
    stack = torch.stack([part, part2, part3], 1)
    add = x.add_(1)
    return stack


RESULTS = "return, x"
