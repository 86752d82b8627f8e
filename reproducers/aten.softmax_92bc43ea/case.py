import torch


def f(x: "s32[1]"):
    y = torch.softmax(x, 0, torch.float32)
    return y
