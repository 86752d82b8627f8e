# Scaled dot-product attention, spelled out.
import torch


def f(q: "f32[1,2,3,4]", k: "f32[1,2,3,4]", v: "f32[1,2,3,4]"):
    return torch.softmax(q @ k.transpose(-2, -1) / 2.0, -1) @ v
