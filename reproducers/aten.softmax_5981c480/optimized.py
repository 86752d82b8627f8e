import torch


def f(x: "f32[1,2,2,2]", w: "f32[2,2,1,2]", u: "f32[1,2,2,1]"):
    permute = x.permute([0, 2, 1, 3])
    permute2 = w.permute([0, 2, 1, 3])
    permute3 = u.permute([0, 2, 1, 3])
    mul = permute * 0.7071067811865476
    permute4 = permute2.permute([0, 1, 3, 2])
    mul2 = permute4 * 0.7071067811865476
    expand = mul.expand([2, 2, 2, 2])
    clone = expand.clone()
    view = clone.reshape([4, 2, 2])
    expand2 = mul2.expand([2, 2, 2, 2])
    clone2 = expand2.clone()
    view2 = clone2.reshape([4, 2, 2])
    bmm = torch.bmm(view, view2)
    view3 = bmm.reshape([2, 2, 2, 2])
    amax = torch.amax(view3, [-1], keepdim=True)
    sub = view3 - amax
    exp = torch.exp(sub)
    sum = torch.sum(exp, [-1], keepdim=True)
    div2 = exp / sum
    eq = view3 == -torch.inf
    logical_not = torch.logical_not(eq)
    any = torch.any(logical_not, [-1], keepdim=True)
    logical_not2 = torch.logical_not(any)
    full = torch.full([2, 2, 2, 2], 0, dtype=torch.float32)
    where = torch.where(logical_not2, full, div2)
    expand3 = where.expand([2, 2, 2, 2])
    view4 = expand3.reshape([4, 2, 2])
    expand4 = permute3.expand([2, 2, 2, 1])
    clone3 = expand4.clone()
    view5 = clone3.reshape([4, 2, 1])
    bmm2 = torch.bmm(view4, view5)
    y = bmm2.reshape([2, 2, 2, 1])
    return y
