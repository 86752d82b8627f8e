import torch

CALLED = "views"

def arguments(x: "s32[2,1,2,2]", w: "s64[1,1,1,1]"):
    return [x, w, x.permute([2, 1, 3, 0])]


def f(x, w, permute):
    scatter = x.scatter_(0, w, 1)
    y = permute[:, :, :, 0:]
    return y


RESULTS = "return"
