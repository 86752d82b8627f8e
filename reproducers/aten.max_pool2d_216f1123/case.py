import torch


def f(x: "f32[1,1,1,1]"):
    y = torch.max_pool2d(x, [1, 1], [1, 1], [0], [2])
    return y
