# A matrix from a column and a row.
import torch


def f(a: "f32[3,1]", b: "f32[1,4]"):
    return torch.mm(a, b)
