import torch


def f(x: "s8[1]", w: "s8[1,1]", u: "s8[1]"):
    y = torch.addmv(x, w, u)
    return y
