import torch


def f(x: "f32[2,3]", w: "s32[2,3]"):
    clamp = torch.clamp(x, 1, 1)
    clamp2 = torch.clamp(w, 1, 1)
    return clamp, clamp2
