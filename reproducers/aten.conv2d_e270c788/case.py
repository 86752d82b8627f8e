import torch


def f(x: "f32[1,2,1,1]", w: "f32[2,1,1,1]"):
    y = torch.conv2d(x, w, None, [1], [0], [1], 2)
    return y
