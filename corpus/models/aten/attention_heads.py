# Attention on tensors that have the heads after the positions.
import torch


def f(q: "f32[2,3,2,2]", k: "f32[2,3,2,2]", v: "f32[2,3,2,2]"):
    s = q.permute(0, 2, 1, 3) @ k.permute(0, 2, 1, 3).transpose(-2, -1)
    return torch.softmax(s / 2.0, -1) @ v.permute(0, 2, 1, 3)
