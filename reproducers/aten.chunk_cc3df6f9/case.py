import torch


def f(x: "s32[3]"):
    chunk = torch.chunk(x, 2)
    y = chunk[1]
    return y
