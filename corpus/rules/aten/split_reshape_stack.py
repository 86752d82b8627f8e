# Parts that are reshaped and stacked.
import torch


def f(x: "f32[2,8]"):
    a, b = torch.split(x, [4, 4], 1)
    return torch.stack([a.view(2, 2, 2), b.view(2, 2, 2)], 0)
