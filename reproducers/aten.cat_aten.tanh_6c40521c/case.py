import torch


def f(x: "f32[1]", w: "f16[1]"):
    cat = torch.cat([x, w])
    y = torch.tanh(cat)
    return y
