import torch


def f(x: "f32[1,1,7,1]"):
    y = torch.ops.aten.upsample_nearest2d(x, [16, 1], 2.4, 1.0)
    return y
