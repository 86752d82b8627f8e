import torch


def f(x: "f16[4]", w: "f16[4]"):
    y = x % w
    return y
