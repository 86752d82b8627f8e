import torch


def f(x: "pred[2]"):
    zero = torch.tensor(False, dtype=torch.bool)
    y = torch.add(zero, x, alpha=-1)
    return y
