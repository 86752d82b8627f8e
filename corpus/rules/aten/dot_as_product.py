# A row times a column.
import torch


def f(a: "f32[1,4]", b: "f32[4,1]"):
    return torch.mm(a, b)
