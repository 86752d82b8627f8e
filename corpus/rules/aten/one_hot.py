# Smoothed one-hot labels.
import torch


def f(x: "f32[3,4]"):
    labels = torch.tensor([[2], [0], [3]])
    return x * torch.full([3, 4], 0.25).scatter(1, labels, 2.0)
