import torch


def f(x: "u8[2]"):
    div = x / 2.0
    y = torch.softmax(div, 0)
    return y
