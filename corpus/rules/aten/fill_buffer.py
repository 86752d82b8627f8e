# A result that is assembled in a new buffer.
import torch


def f(a: "f32[2,2]", b: "f32[2]"):
    y = torch.zeros([2, 3])
    y[:, 0:2] = a
    y[:, 2] = b
    return y
