import torch


def f(x: "s8[1,1]"):
    y = x.diagonal()
    return y
