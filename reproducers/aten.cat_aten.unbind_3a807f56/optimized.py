import torch


def f(x: "s32[3,1,1]"):
    permute = x.permute([1, 0, 2])
    y = permute.reshape([1, 3])
    return y
