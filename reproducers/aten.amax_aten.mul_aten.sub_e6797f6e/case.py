import torch


def f(x: "f32[2]"):
    mul = x * 2
    to = mul.to(torch.int32)
    amax = torch.amax(to, [0], keepdim=True)
    y = to - amax
    return y
