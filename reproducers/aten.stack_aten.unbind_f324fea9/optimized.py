import torch


def f(x: "s32[1,3,1]"):
    view = x.view([1, 3])
    y = view.view([1, 3, 1])
    return y
