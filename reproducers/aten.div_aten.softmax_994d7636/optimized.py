import torch


def f(x: "u8[2]"):
    div = x / 2.0
    mul = x * 1
    amax = torch.amax(mul, [0], keepdim=True)
    sub = mul - amax
    div2 = sub / 2.0
    amax2 = torch.amax(div, [0], keepdim=True)
    sub2 = div - amax2
    abs = torch.abs(div)
    ne = abs != torch.inf
    eq = div == div
    mul2 = eq * ne
    logical_not = torch.logical_not(mul2)
    any = torch.any(logical_not, [0], keepdim=True)
    logical_not2 = torch.logical_not(any)
    where = torch.where(logical_not2, div2, sub2)
    exp = torch.exp(where)
    sum = torch.sum(exp, [0], keepdim=True)
    y = exp / sum
    return y
