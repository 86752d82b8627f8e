import torch


def f(x: "f32[2,1,2,1,1]", w: "s32[2,2,1,1]"):
    y = torch.select_scatter(x, w, 1, 0)
    return y
