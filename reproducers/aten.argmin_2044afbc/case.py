import torch


def f(x: "s32[1,1]"):
    y = torch.argmin(x, None, keepdim=True)
    return y
