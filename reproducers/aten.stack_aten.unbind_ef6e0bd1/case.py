import torch


def f(x: "s32[3,1]"):
    unbind = torch.unbind(x)
    part = unbind[0]
    part2 = unbind[2]
    part3 = unbind[1]
    y = torch.stack([part, part2, part3], 1)
    return y
