# Position ids from a mask of ones.
import torch


def f(x: "s64[2,3]"):
    return x + torch.ones([2, 3], dtype=torch.int64).cumsum(1)
