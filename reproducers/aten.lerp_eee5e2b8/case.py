import torch


def f():
    zero = torch.tensor(0.0, dtype=torch.float32)
    y = torch.lerp(zero, zero, False)
    return y
