import torch


def f(x: "u8[1]"):
    relu = torch.relu(x)
    cat2 = torch.cat([relu])
    y = cat2.view(torch.int8)
    return y
