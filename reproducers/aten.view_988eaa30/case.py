import torch


def f(x: "f32[2,2,1,2]", w: "f32[2,2,2,2]", u: "f32[2,2,2,2]"):
    view = x.view([4, 1, 2])
    view2 = w.view([4, -1, 2])
    transpose = view2.transpose(1, 2)
    bmm = torch.bmm(view, transpose)
    view3 = bmm.reshape([-1])
    add = view3 + 1.0
    view4 = add.reshape([4, 1, -1])
    softmax = torch.softmax(view4, 2)
    view5 = u.view([4, -1, 2])
    bmm2 = torch.bmm(softmax, view5)
    y = bmm2.reshape([2, 2, 1, 2])
    return y
