# LayerNorm, spelled out.
import torch


def f(x: "f32[2,4]", w: "f32[4]", b: "f32[4]"):
    d = x - x.mean([-1], keepdim=True)
    return d / torch.sqrt((d**2).mean([-1], keepdim=True) + 1e-05) * w + b
