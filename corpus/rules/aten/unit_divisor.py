# A divisor and an offset at their neutral defaults.
import torch


def f(x: "f32[2,3]"):
    return torch.relu(x / torch.ones([3]) - torch.zeros([2, 3]))
