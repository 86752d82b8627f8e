# Two features, made finite and clipped.
import torch


def f(x: "f32[2,3]", y: "f32[2,3]"):
    return torch.clamp(torch.nan_to_num(x, 0.5), -1, 2), torch.clamp(torch.nan_to_num(y, 0.5), -1, 2)
