import torch


def f(x: "f32[1,1,1,1]", w: "f32[1,1,1,1]"):
    y = torch.conv2d(x, w, None, [1], [1])
    return y
