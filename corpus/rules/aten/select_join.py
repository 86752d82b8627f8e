# Selected steps, side by side.
import torch


def f(x: "f32[2,2,3]"):
    return torch.cat([x[:, 0], x[:, 1]], 1)
