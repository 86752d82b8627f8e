import torch


def f(x: "s32[]", w: "s32[]"):
    copy = x.copy_(w)
    return copy


RESULTS = "return, x"
