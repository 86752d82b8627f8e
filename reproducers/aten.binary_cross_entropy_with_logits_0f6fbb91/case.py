import torch


def f(x: "f32[4]", w: "f32[4]"):
    y = torch.ops.aten.binary_cross_entropy_with_logits(x, w)
    return y
