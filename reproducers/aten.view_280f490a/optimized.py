import torch


def f(x: "f32[1,2,1,2]", w: "f32[2,2,2,2]", u: "s32[]", v: "f32[2,2,2,2]"):
    convert_element_type = torch.ops.prims.convert_element_type(u, torch.float32)
    mul = x * 1.0
    permute = w.permute([0, 1, 3, 2])
    mul2 = permute * 1.0
    expand = mul.expand([2, 2, 1, 2])
    clone = expand.clone()
    view6 = clone.reshape([4, 1, 2])
    expand2 = mul2.expand([2, 2, 2, 2])
    view7 = expand2.reshape([4, 2, 2])
    bmm3 = torch.bmm(view6, view7)
    view8 = bmm3.reshape([2, 2, 1, 2])
    add2 = view8 + convert_element_type
    amax = torch.amax(add2, [-1], keepdim=True)
    sub = add2 - amax
    exp = torch.exp(sub)
    sum = torch.sum(exp, [-1], keepdim=True)
    div = exp / sum
    eq = add2 == -torch.inf
    logical_not = torch.logical_not(eq)
    any = torch.any(logical_not, [-1], keepdim=True)
    logical_not2 = torch.logical_not(any)
    full = torch.full([2, 2, 1, 2], 0, dtype=torch.float32)
    where = torch.where(logical_not2, full, div)
    expand3 = where.expand([2, 2, 1, 2])
    view9 = expand3.reshape([4, 1, 2])
    expand4 = v.expand([2, 2, 2, 2])
    view10 = expand4.reshape([4, 2, 2])
    bmm4 = torch.bmm(view9, view10)
    y = bmm4.reshape([2, 2, 1, 2])
    return y
