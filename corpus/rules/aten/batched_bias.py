# Scores with a bias, as with ALiBi.
import torch


def f(b: "f32[2,1,3]", q: "f32[2,2,4]", k: "f32[2,4,3]"):
    return torch.baddbmm(b, q, k, alpha=0.5)
