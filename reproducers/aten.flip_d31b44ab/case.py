import torch


def f(x: "s32[]"):
    y = torch.flip(x, [0])
    return y
