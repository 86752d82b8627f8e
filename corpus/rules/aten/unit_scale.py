# A scale that starts at one.
import torch


def f(x: "f32[2,3]", y: "f32[2,3]"):
    return x * torch.ones([2, 3]) - y
