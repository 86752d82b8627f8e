# Attention that hides padded keys.
import torch


def f(q: "f32[2,3,2,2]", k: "f32[2,3,2,2]", v: "f32[2,3,2,2]", m: "f32[2,3]"):
    s = q.permute(0, 2, 1, 3) @ k.permute(0, 2, 1, 3).transpose(-2, -1) / 2.0
    hidden = (m == 0).view(2, 1, 1, 3).expand(2, 2, 3, 3)
    s = s.masked_fill(hidden, torch.full([], -torch.inf))
    return torch.softmax(s, -1) @ v.permute(0, 2, 1, 3)
