import torch


def f(x: "f32[1]", w: "f16[1]"):
    tanh = torch.tanh(x)
    tanh2 = torch.tanh(w)
    y = torch.cat([tanh, tanh2])
    return y
