import torch


def f(x: "f32[1,1,1,2]"):
    y = torch.nn.functional.interpolate(x, None, 1.2)
    return y
