import torch


def f(x: "s32[1]", w: "f32[1]"):
    y = torch.slice_scatter(x, w, 0, 0, 1)
    return y
