import torch


def f(x: "s32[]"):
    y = torch.bitwise_left_shift(x, -1)
    return y
