import torch


def f(x: "s32[1]"):
    unbind = torch.unbind(x)
    part = unbind[0]
    y = part.reshape([1])
    return y
