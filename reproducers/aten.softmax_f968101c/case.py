import torch


def f(x: "f32[2]"):
    y = torch.softmax(x, 0, torch.float64)
    return y
