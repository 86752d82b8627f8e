import torch


def f(x: "s32[1]", w: "s32[1]", u: "f32[0]"):
    y = torch.cat([x, w, u])
    return y
