import torch


def f(x: "s8[1]", w: "s8[1]"):
    y = x @ w
    return y
