import torch


def f(x: "f32[1,2]", w: "s64[1]"):
    y = torch.ops.aten.cross_entropy_loss(x, w, None, 1, -100, 1.0)
    return y
