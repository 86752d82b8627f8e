# Columns as vectors.
import torch


def f(x: "f32[3,2]"):
    a, b = torch.split(x, 1, 1)
    return a.squeeze(1) * b.squeeze(1)
