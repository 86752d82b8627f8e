import torch


def f(x: "s32[1]", w: "s32[1,1]"):
    select = w[0]
    y = torch.cat([x, select])
    return y
