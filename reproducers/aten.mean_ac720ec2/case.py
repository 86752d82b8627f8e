import torch


def f(x: "f32[1]"):
    y = torch.mean(x, None, keepdim=True)
    return y
