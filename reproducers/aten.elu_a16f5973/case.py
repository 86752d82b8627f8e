import torch


def f(x: "f32[]"):
    y = torch.ops.aten.elu(x, 1, 1.0, 2.0)
    return y
