import torch


def f(x: "s32[]"):
    y = x % 1.5
    return y
