import torch


def f(x: "f32[1,1,2]", w: "f32[1,2,2]", u: "f32[1,2,2]"):
    transpose = w.transpose(1, 2)
    bmm = torch.bmm(x, transpose)
    softmax = torch.softmax(bmm, 1)
    y = torch.bmm(softmax, u)
    return y
