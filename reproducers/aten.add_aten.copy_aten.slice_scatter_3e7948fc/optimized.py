import torch


def f(x: "s32[2,3]", w: "s32[2,3]", u: "s32[2,3]"):
    add2 = x + w
    copy2 = x.copy_(add2)
    copy3 = w.copy_(copy2)
    return ()


RESULTS = "x, w"
