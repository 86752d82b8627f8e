# Evenly spaced steps.
import torch


def f(x: "f32[4]"):
    return x * torch.full([4], 2.0).cumsum(0)
