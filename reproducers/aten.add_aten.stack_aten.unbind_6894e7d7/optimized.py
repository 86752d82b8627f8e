import torch


def f(x: "s32[3,1]"):
    add = x.add_(1)
    permute = add.permute([1, 0])
    return permute


RESULTS = "return, x"
