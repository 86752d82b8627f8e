# Attention that multiplies by its scale.
import torch


def f(q: "f32[2,2,2,2]", k: "f32[2,2,3,2]", v: "f32[2,2,3,2]"):
    return torch.softmax(q @ k.transpose(-2, -1) * 0.5, -1) @ v
