import torch


def f(x: "f32[]"):
    c = torch.tensor(1.0000000031710769e-30, dtype=torch.float32)
    y = x + c
    return y
