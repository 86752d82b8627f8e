import torch


def f(x: "s32[]", w: "s32[1,1]", u: "s32[1,2]"):
    mm = torch.mm(w, u)
    y = torch.add(x, mm, alpha=-1)
    return y
