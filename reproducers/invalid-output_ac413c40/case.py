import torch


def f(x: "pred[2]"):
    zero = torch.tensor(False, dtype=torch.bool)
    add = torch.add(zero, x, alpha=-1)
    zero2 = torch.tensor(0, dtype=torch.int32)
    y = add + zero2
    return y
