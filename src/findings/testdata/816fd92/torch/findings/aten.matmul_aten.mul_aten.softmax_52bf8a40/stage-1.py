import torch


def f(x: "f32[1,1,1,2]", w: "f32[1,1,2,2]", u: "f32[1,1,2,2]"):
    permute = w.permute([0, 1, 3, 2])
    expand = x.expand([1, 1, 1, 2])
    view = expand.reshape([1, 1, 2])
    expand2 = permute.expand([1, 1, 2, 2])
    view2 = expand2.reshape([1, 2, 2])
    bmm = torch.bmm(view, view2)
    view3 = bmm.reshape([1, 1, 1, 2])
    mul2 = view3 * 2.0
    amax = torch.amax(mul2, [2], keepdim=True)
    sub = mul2 - amax
    exp = torch.exp(sub)
    sum = torch.sum(exp, [2], keepdim=True)
    div = exp / sum
    expand3 = div.expand([1, 1, 1, 2])
    view4 = expand3.reshape([1, 1, 2])
    expand4 = u.expand([1, 1, 2, 2])
    view5 = expand4.reshape([1, 2, 2])
    bmm2 = torch.bmm(view4, view5)
    y = bmm2.reshape([1, 1, 1, 2])
    return y
