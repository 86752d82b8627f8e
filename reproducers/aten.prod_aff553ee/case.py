import torch


def f(x: "s32[]"):
    y = torch.prod(x, dtype=torch.int8)
    return y
