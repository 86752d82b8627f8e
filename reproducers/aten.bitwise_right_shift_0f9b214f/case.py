import torch


def f(x: "u8[]"):
    y = torch.bitwise_right_shift(x, True)
    return y
