import torch


def f(x: "s32[1]"):
    c = torch.tensor([0, 0], dtype=torch.int64)
    y = torch.scatter(x, 0, c, 1, reduce="multiply")
    return y
