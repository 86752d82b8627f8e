# Heads that are split and joined again.
import torch


def f(x: "f32[2,6]"):
    return torch.relu(x.view(2, 3, 2).view(2, 6))
