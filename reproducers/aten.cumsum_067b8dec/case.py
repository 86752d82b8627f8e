import torch


def f():
    zero = torch.tensor(0.0, dtype=torch.float32)
    y = torch.cumsum(zero, 0)
    return y
