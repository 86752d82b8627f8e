import torch


def f(x: "f32[1,1,1,1]", w: "f32[1,1,1,1]"):
    y = torch.conv_transpose2d(x, w, None, [2], [0], [1])
    return y
