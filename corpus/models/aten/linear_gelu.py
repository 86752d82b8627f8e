# The first half of a feed-forward block.
import torch


def f(x: "f32[2,3,4]", w: "f32[5,4]", b: "f32[5]"):
    return torch.nn.functional.gelu(torch.nn.functional.linear(x, w, b))
