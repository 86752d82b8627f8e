import torch


def f(x: "f32[1,2]", w: "f32[1,1,2,2]", u: "f32[1,1,2,2]"):
    mul = x * 0.7071067811865476
    permute = w.permute([0, 1, 3, 2])
    mul2 = permute * 0.7071067811865476
    expand = mul.expand([1, 1, 1, 2])
    view = expand.reshape([1, 1, 2])
    expand2 = mul2.expand([1, 1, 2, 2])
    view2 = expand2.reshape([1, 2, 2])
    bmm = torch.bmm(view, view2)
    view3 = bmm.reshape([1, 1, 1, 2])
    amax = torch.amax(view3, [-1], keepdim=True)
    sub = view3 - amax
    exp = torch.exp(sub)
    sum = torch.sum(exp, [-1], keepdim=True)
    div2 = exp / sum
    eq = view3 == -torch.inf
    logical_not = torch.logical_not(eq)
    any = torch.any(logical_not, [-1], keepdim=True)
    logical_not2 = torch.logical_not(any)
    full = torch.full([1, 1, 1, 2], 0, dtype=torch.float32)
    where = torch.where(logical_not2, full, div2)
    expand3 = where.expand([1, 1, 1, 2])
    view4 = expand3.reshape([1, 1, 2])
    expand4 = u.expand([1, 1, 2, 2])
    view5 = expand4.reshape([1, 2, 2])
    bmm2 = torch.bmm(view4, view5)
    y = bmm2.reshape([1, 1, 1, 2])
    return y
