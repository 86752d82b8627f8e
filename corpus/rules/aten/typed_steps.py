# Steps that are summed in a stated type.
import torch


def f(x: "f32[4]"):
    return x + torch.cumsum(torch.full([4], 2), 0, dtype=torch.float32)
