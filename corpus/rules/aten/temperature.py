# A softmax with a temperature.
import torch


def f(x: "f32[2,3]"):
    return torch.softmax(x / 2.0, 1)
