# Neighbouring parts of a split, joined.
import torch


def f(x: "f32[2,6]"):
    a, b, c = torch.split(x, [1, 2, 3], 1)
    return torch.cat([b, c], 1), a + 1
