# Equal parts, stacked.
import torch


def f(x: "f32[2,6]"):
    a, b, c = torch.split(x, 2, 1)
    return torch.stack([a, b, c], 1)
