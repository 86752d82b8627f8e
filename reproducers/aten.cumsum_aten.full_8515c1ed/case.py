import torch


def f():
    full = torch.full([1], -1, dtype=torch.uint8)
    y = torch.cumsum(full, 0)
    return y
