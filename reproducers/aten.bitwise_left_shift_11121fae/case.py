import torch


def f(x: "u8[]"):
    y = torch.bitwise_left_shift(x, 1)
    return y
