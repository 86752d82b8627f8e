import torch


def f(x: "f32[2,4]", w: "s32[2,4]"):
    relu = torch.relu(x)
    relu2 = torch.relu(w)
    return relu, relu2
