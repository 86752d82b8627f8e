import torch


def f(x: "u8[1]"):
    cat = torch.cat([x])
    view_dtype = cat.view(torch.int8)
    y = torch.relu(view_dtype)
    return y
