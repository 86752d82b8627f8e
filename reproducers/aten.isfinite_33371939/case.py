import torch


def f(x: "s32[]"):
    y = torch.isfinite(x)
    return y
