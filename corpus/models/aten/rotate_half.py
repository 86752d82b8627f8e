# The rotation of rotary embeddings.
import torch


def f(x: "f32[2,4]", c: "f32[4]", s: "f32[4]"):
    return x * c + torch.cat([-x[:, 2:], x[:, :2]], -1) * s
