# Rounding and powers in generic code.
import torch


def f(x: "s32[2,3]"):
    return torch.floor(x) ** 1 + 2
