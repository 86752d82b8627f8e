import torch


def f(x: "s32[]"):
    mul = x * 2.0
    to = mul.to(torch.int32)
    amax = torch.amax(to, [], keepdim=True)
    y = to - amax
    return y
