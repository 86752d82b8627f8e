# Tensors that are joined and split again.
import torch


def f(x: "f32[2,2]", y: "f32[2,3]"):
    a, b = torch.split(torch.cat([x, y], 1), [2, 3], 1)
    return a * 2, b + 1
