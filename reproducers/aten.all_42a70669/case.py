import torch


def f(x: "s32[]"):
    y = torch.all(x, [0])
    return y
