# Attention with a position bias and no scale, as in T5.
import torch


def f(q: "f32[2,3,2,2]", k: "f32[2,3,2,2]", v: "f32[2,3,2,2]", m: "f32[1,2,3,3]"):
    s = q.permute(0, 2, 1, 3) @ k.permute(0, 2, 1, 3).permute(0, 1, 3, 2)
    return torch.softmax(s + m, -1) @ v.permute(0, 2, 1, 3)
