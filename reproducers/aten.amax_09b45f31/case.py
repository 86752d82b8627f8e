import torch


def f(x: "s32[]"):
    y = torch.amax(x, [0])
    return y
