import torch


def f(x: "s32[1,1]", w: "f32[1,1]"):
    cat = torch.cat([x, w], 1)
    y = torch.split(cat, [1, 1], 1)
    return y[0], y[1]
