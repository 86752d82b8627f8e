import torch


def f(x: "s32[2]"):
    y = torch.div(x, -2147483649, rounding_mode="floor")
    return y
