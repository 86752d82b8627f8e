import torch


def f(x: "s32[]"):
    y = torch.round(x)
    return y
