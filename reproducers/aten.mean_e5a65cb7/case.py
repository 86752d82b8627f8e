import torch


def f(x: "s32[2]"):
    y = torch.mean(x, [0], dtype=torch.float32)
    return y
