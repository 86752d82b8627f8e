import torch


def f(x: "s32[]"):
    y = torch.ceil(x)
    return y
