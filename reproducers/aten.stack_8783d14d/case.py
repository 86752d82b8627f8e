import torch


def f(x: "s32[1]", w: "f32[1]"):
    y = torch.stack([x, w])
    return y
