# A part that is split again.
import torch


def f(x: "f32[2,6]"):
    a, b = torch.split(x, [2, 4], 1)
    c, d = torch.split(b, [1, 3], 1)
    return a * 2, c + 1, d - 1
