import torch


def f(x: "f32[2,2,1,2]", w: "f32[1,2,2,2]", u: "f32[2,2]", v: "f32[1,2,2,1]"):
    eq2 = u == 1
    view2 = eq2.view([2, 1, 1, 2])
    expand2 = view2.expand([2, 1, 2, 2])
    permute = x.permute([0, 2, 1, 3])
    permute2 = w.permute([0, 2, 1, 3])
    permute3 = v.permute([0, 2, 1, 3])
    scalar_tensor = torch.scalar_tensor(-torch.inf, dtype=torch.float32)
    scalar_tensor2 = torch.scalar_tensor(0.0, dtype=torch.float32)
    where = torch.where(expand2, scalar_tensor2, scalar_tensor)
    mul = permute * 0.7071067811865476
    permute4 = permute2.permute([0, 1, 3, 2])
    mul2 = permute4 * 0.7071067811865476
    expand3 = mul.expand([2, 2, 2, 2])
    clone = expand3.clone()
    view3 = clone.reshape([4, 2, 2])
    expand4 = mul2.expand([2, 2, 2, 2])
    clone2 = expand4.clone()
    view4 = clone2.reshape([4, 2, 2])
    bmm = torch.bmm(view3, view4)
    view5 = bmm.reshape([2, 2, 2, 2])
    add = view5 + where
    amax = torch.amax(add, [-1], keepdim=True)
    sub = add - amax
    exp = torch.exp(sub)
    sum = torch.sum(exp, [-1], keepdim=True)
    div2 = exp / sum
    eq3 = add == -torch.inf
    logical_not = torch.logical_not(eq3)
    any = torch.any(logical_not, [-1], keepdim=True)
    logical_not2 = torch.logical_not(any)
    full = torch.full([2, 2, 2, 2], 0, dtype=torch.float32)
    where2 = torch.where(logical_not2, full, div2)
    expand5 = where2.expand([2, 2, 2, 2])
    view6 = expand5.reshape([4, 2, 2])
    expand6 = permute3.expand([2, 2, 2, 1])
    clone3 = expand6.clone()
    view7 = clone3.reshape([4, 2, 1])
    bmm2 = torch.bmm(view6, view7)
    y = bmm2.reshape([2, 2, 2, 1])
    return y
