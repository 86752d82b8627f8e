import torch


def f(x: "s32[2,1]"):
    roll = torch.roll(x, [1])
    y = x.copy_(roll)
    return ()


RESULTS = "x"
