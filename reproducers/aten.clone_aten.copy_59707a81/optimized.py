import torch


def f(x: "s32[3]", w: "s32[3]"):
    copy = x.copy_(w)
    copy3 = w.copy_(copy)
    return ()


RESULTS = "x, w"
