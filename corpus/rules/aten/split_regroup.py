# Some parts of a split, joined with another feature.
import torch


def f(x: "f32[2,6]", y: "f32[2,2]"):
    a, b, c = torch.split(x, [2, 2, 2], 1)
    return torch.cat([y, a, b], 1), c + 1
