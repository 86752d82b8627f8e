# A tensor that is split and joined again.
import torch


def f(x: "f32[3,5]"):
    a, b = torch.split(x, [2, 3], 1)
    return torch.cat([a, b], 1) * 2
