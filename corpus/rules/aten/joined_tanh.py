# Rows that are joined and squashed.
import torch


def f(a: "f32[2,3]", b: "f32[1,3]"):
    return torch.cat([a, b]).tanh()
