import torch


def f(x: "s32[2]"):
    mul = x * 2.0
    amax = torch.amax(mul, [0], keepdim=True)
    y = mul - amax
    return y
