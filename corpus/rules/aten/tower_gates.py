# Two gated inputs.
import torch


def f(x: "f32[2,3]", y: "f32[2,3]", g: "f32[2,3]", h: "f32[2,3]"):
    return torch.tanh(x) * torch.sigmoid(g), torch.tanh(y) * torch.sigmoid(h)
