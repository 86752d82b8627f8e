import torch


def f(x: "s32[2,1]"):
    select = x[0]
    select2 = x[1]
    y = torch.cat([select, select2])
    return y
