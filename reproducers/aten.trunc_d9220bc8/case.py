import torch


def f(x: "s32[]"):
    y = torch.trunc(x)
    return y
