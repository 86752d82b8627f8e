# Steps of a sequence, side by side.
import torch


def f(x: "f32[3,2,2]"):
    a, b, c = torch.unbind(x, 0)
    return torch.cat([a, b, c], 1)
