import torch


def f(x: "f32[1,1,4,3]"):
    y = torch.ops.aten.upsample_nearest2d(x, [10, 6], 2.5, 2.1)
    return y
