import torch


def f(x: "f16[1]"):
    aminmax = torch.aminmax(x, dim=0)
    y = aminmax[0]
    return y
