# One input twice, as for classifier-free guidance.
import torch


def f(x: "f32[2,3]"):
    return torch.cat([x, x]) * 2
