# Features that are joined, flattened and activated.
import torch


def f(a: "f32[2,2]", b: "f32[2,3]"):
    return torch.cat([a, b], 1).view(10).relu()
