import torch


def f(x: "s32[2]"):
    y = x % 2.5
    return y
