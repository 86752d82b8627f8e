import torch


def f(x: "s32[]"):
    mul = x * 2.0
    mul2 = x * 1
    amax2 = torch.amax(mul2, [], keepdim=True)
    sub = mul2 - amax2
    mul3 = sub * 2.0
    amax = torch.amax(mul, [], keepdim=True)
    sub2 = mul - amax
    abs = torch.abs(mul)
    ne = abs != torch.inf
    eq = mul == mul
    mul4 = eq * ne
    logical_not = torch.logical_not(mul4)
    any = torch.any(logical_not, [], keepdim=True)
    logical_not2 = torch.logical_not(any)
    y = torch.where(logical_not2, mul3, sub2)
    return y
