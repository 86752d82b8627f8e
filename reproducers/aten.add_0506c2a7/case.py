import torch


def f(x: "s32[]"):
    zero = torch.tensor(0, dtype=torch.int32)
    y = zero + x
    return y
