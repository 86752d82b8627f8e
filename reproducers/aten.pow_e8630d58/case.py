import torch


def f(x: "s8[]", w: "s8[]"):
    y = x ** w
    return y
