import torch


def f(x: "s32[]"):
    mul = x * 2.0
    amax = torch.amax(mul, [], keepdim=True)
    y = torch.sub(mul, amax, alpha=2)
    return y
