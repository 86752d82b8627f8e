import torch


def f(x: "s32[]"):
    y = torch.floor(x)
    return y
