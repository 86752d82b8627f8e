# Steps of a sequence, stacked again.
import torch


def f(x: "f32[2,3,2]"):
    a, b, c = torch.unbind(x, 1)
    return torch.stack([a, b, c], 1) * 2
