import torch


def f(x: "f32[1,1,1,1]", w: "f32[1,1,1,1]"):
    y = torch.conv_transpose2d(x, w, None, [1], [0], [0], 1, [2])
    return y
