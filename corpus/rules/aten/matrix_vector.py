# A linear layer on a vector.
import torch


def f(b: "f32[3]", w: "f32[3,2]", x: "f32[2]"):
    return torch.addmv(b, w, x)
