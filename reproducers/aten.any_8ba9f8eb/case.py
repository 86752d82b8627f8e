import torch


def f(x: "s32[]"):
    y = torch.any(x, [0])
    return y
