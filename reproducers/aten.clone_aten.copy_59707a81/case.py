import torch


def f(x: "s32[3]", w: "s32[3]"):
    clone = x.clone()
    copy = x.copy_(w)
    copy2 = w.copy_(clone)
    return ()


RESULTS = "x, w"
