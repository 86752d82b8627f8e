import torch


def f(x: "s32[]"):
    y = torch.div(x, 1, rounding_mode="floor")
    return y
