import torch


def f(x: "s32[]"):
    y = x + False
    return y
