import torch


def f(x: "s32[2]", w: "f32[2,2]"):
    y = torch.atan2(x, w)
    return y
