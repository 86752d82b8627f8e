import torch


def f(x: "s32[2]"):
    add2 = x + 1
    copy = x.copy_(add2)
    return copy


RESULTS = "return, x"
