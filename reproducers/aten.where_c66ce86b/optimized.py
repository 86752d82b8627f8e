import torch


def f(x: "f32[1,2,2]", w: "f32[1,2,1,2]", u: "f32[1,2,1,1]"):
    full = torch.full([], True, dtype=torch.bool)
    permute2 = w.permute([0, 2, 1, 3])
    permute4 = u.permute([0, 2, 1, 3])
    permute5 = x.permute([0, 2, 1])
    scalar_tensor = torch.scalar_tensor(-torch.inf, dtype=torch.float32)
    scalar_tensor2 = torch.scalar_tensor(0.0, dtype=torch.float32)
    where2 = torch.where(full, scalar_tensor2, scalar_tensor)
    mul = permute5 * -1.0
    permute6 = permute2.permute([0, 1, 3, 2])
    mul2 = permute6 * 1.0
    expand = mul.expand([1, 1, 2, 2])
    view = expand.reshape([1, 2, 2])
    expand2 = mul2.expand([1, 1, 2, 2])
    view2 = expand2.reshape([1, 2, 2])
    bmm = torch.bmm(view, view2)
    view3 = bmm.reshape([1, 1, 2, 2])
    add = view3 + where2
    amax = torch.amax(add, [-1], keepdim=True)
    sub = add - amax
    exp = torch.exp(sub)
    sum = torch.sum(exp, [-1], keepdim=True)
    div2 = exp / sum
    eq = add == -torch.inf
    logical_not = torch.logical_not(eq)
    any = torch.any(logical_not, [-1], keepdim=True)
    logical_not2 = torch.logical_not(any)
    full2 = torch.full([1, 1, 2, 2], 0, dtype=torch.float32)
    where3 = torch.where(logical_not2, full2, div2)
    expand3 = where3.expand([1, 1, 2, 2])
    view4 = expand3.reshape([1, 2, 2])
    expand4 = permute4.expand([1, 1, 2, 1])
    view5 = expand4.reshape([1, 2, 1])
    bmm2 = torch.bmm(view4, view5)
    y = bmm2.reshape([1, 1, 2, 1])
    return y
