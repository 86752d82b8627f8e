import torch

CALLED = "views"

def arguments(x: "s32[1,1]", w: "s32[1,1]"):
    return [x, w, x.diagonal(0, 1, 0)]


def f(x, w, diagonal):
    sub = x.sub_(w)
    y = diagonal[0]
    return y


RESULTS = "return"
