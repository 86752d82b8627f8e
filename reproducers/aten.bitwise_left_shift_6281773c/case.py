import torch


def f(x: "s32[]", w: "s32[]"):
    y = torch.bitwise_left_shift(x, w)
    return y
