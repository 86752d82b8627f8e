# A mask that hides nothing.
import torch


def f(x: "f32[2,3]"):
    return torch.relu(x + (1.0 - torch.ones([2, 3])) * -100.0)
