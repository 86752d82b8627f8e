import torch

CALLED = "views"

def arguments(x: "s32[1,1]", w: "s32[1,1]"):
    return [x, w, x.unfold(1, 1, 1)]


def f(x, w, unfold):
    copy = x.copy_(w)
    y = unfold.unfold(-3, 1, 1)
    return y


RESULTS = "return"
