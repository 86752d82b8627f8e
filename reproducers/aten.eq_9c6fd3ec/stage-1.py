import torch


def f(x: "f32[2,2,1,2]", w: "f32[1,2,2,2]", u: "f32[2,2]", v: "f32[1,2,2,1]"):
    permute = x.permute([0, 2, 1, 3])
    permute2 = w.permute([0, 2, 1, 3])
    permute4 = permute2.permute([0, 1, 3, 2])
    expand2 = permute.expand([2, 2, 2, 2])
    clone = expand2.clone()
    view2 = clone.reshape([4, 2, 2])
    expand3 = permute4.expand([2, 2, 2, 2])
    clone2 = expand3.clone()
    view3 = clone2.reshape([4, 2, 2])
    bmm = torch.bmm(view2, view3)
    view4 = bmm.reshape([2, 2, 2, 2])
    div2 = view4 / 2.0
    eq = u == 0
    view = eq.view([2, 1, 1, 2])
    expand = view.expand([2, 2, 2, 2])
    c = torch.tensor(-torch.inf, dtype=torch.float32)
    clone3 = c.clone()
    where = torch.where(expand, clone3, div2)
    amax = torch.amax(where, [3], keepdim=True)
    sub = where - amax
    exp = torch.exp(sub)
    sum = torch.sum(exp, [3], keepdim=True)
    div3 = exp / sum
    permute3 = v.permute([0, 2, 1, 3])
    expand4 = div3.expand([2, 2, 2, 2])
    view5 = expand4.reshape([4, 2, 2])
    expand5 = permute3.expand([2, 2, 2, 1])
    clone4 = expand5.clone()
    view6 = clone4.reshape([4, 2, 1])
    bmm2 = torch.bmm(view5, view6)
    y = bmm2.reshape([2, 2, 2, 1])
    return y
