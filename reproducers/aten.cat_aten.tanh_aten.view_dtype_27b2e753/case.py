import torch


def f(x: "s32[1]"):
    cat = torch.cat([x])
    view_dtype = cat.view(torch.int32)
    y = torch.tanh(view_dtype)
    return y
