import torch


def f(x: "s32[]"):
    y = torch.isnan(x)
    return y
