# A head with one output.
import torch


def f(x: "f32[1,4]", w: "f32[4,1]", b: "f32[1]"):
    return torch.addmm(b, x, w)
