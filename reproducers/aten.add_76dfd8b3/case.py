import torch


def f(x: "f32[2]"):
    c = torch.tensor(1.1754943508222875e-38, dtype=torch.float32)
    y = x + c
    return y
