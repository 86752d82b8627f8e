# Casts as autocast leaves them between two layers.
import torch


def f(x: "f32[2,3]"):
    return x.to(torch.float64).to(torch.float16) * 2
