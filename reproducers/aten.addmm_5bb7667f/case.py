import torch


def f(x: "s8[1,1]", w: "s8[1,1]", u: "s8[1,1]"):
    y = torch.addmm(x, w, u)
    return y
