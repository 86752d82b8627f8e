import torch


def f(x: "f16[2]"):
    y = torch.softmax(x, 0, torch.float32)
    return y
