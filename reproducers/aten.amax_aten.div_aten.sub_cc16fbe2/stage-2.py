import torch


def f(x: "u8[2]", w: "u8[]"):
    div = x / w
    scalar_tensor = torch.scalar_tensor(1, dtype=torch.uint8)
    ge = w >= 0
    neg = torch.neg(scalar_tensor)
    where = torch.where(ge, scalar_tensor, neg)
    mul = x * where
    amax2 = torch.amax(mul, [0], keepdim=True)
    sub = mul - amax2
    mul2 = where * w
    div2 = sub / mul2
    amax = torch.amax(div, [0], keepdim=True)
    sub2 = div - amax
    abs = torch.abs(div)
    ne = abs != torch.inf
    eq = div == div
    mul3 = eq * ne
    logical_not = torch.logical_not(mul3)
    any = torch.any(logical_not, [0], keepdim=True)
    logical_not2 = torch.logical_not(any)
    y = torch.where(logical_not2, div2, sub2)
    return y
