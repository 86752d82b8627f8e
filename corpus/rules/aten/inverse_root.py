# The scale of an RMS normalization.
import torch


def f(x: "f32[2,4]"):
    return x * torch.reciprocal(torch.sqrt((x * x).mean([1], keepdim=True) + 0.5))
