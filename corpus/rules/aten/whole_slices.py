# Slices and pads that keep everything, as generic code has them.
import torch


def f(x: "f32[2,3]"):
    return torch.constant_pad_nd(x[:, 0:3], [0, 0]).repeat(1, 1) * 2
