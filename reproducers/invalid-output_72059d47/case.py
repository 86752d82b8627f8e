import torch


def f(x: "pred[2,1,2]", w: "pred[2,1,2]"):
    zero = torch.tensor([0], dtype=torch.int32)
    y = torch.index_add(x, 1, zero, w)
    return y
