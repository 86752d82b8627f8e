# A product with a scale for each term.
import torch


def f(b: "f32[3]", x: "f32[1,2]", w: "f32[2,3]"):
    return torch.addmm(b, x, w, beta=0.5, alpha=2)
