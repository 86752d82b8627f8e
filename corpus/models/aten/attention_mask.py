# Attention with a mask that is added.
import torch


def f(q: "f32[2,2,2,2]", k: "f32[2,2,3,2]", v: "f32[2,2,3,2]", m: "f32[2,1,2,3]"):
    return torch.softmax(q @ k.transpose(-2, -1) / 2.0 + m, -1) @ v
