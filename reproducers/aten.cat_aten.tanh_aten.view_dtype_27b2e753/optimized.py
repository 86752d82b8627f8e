import torch


def f(x: "s32[1]"):
    tanh = torch.tanh(x)
    cat2 = torch.cat([tanh])
    y = cat2.view(torch.int32)
    return y
