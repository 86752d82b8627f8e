import torch


def f():
    arange_start = torch.arange(-1, 1, dtype=torch.uint8)
    y = torch.abs(arange_start)
    return y
