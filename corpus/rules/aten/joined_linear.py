# A linear layer on joined features.
import torch


def f(x: "f32[2,3]", y: "f32[2,2]", w: "f32[4,5]", b: "f32[4]"):
    return torch.nn.functional.linear(torch.cat([x, y], -1), w, b)
