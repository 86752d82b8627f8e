import torch


def f(x: "f32[1,1,1,1]"):
    max_pool2d_with_indices = torch.ops.aten.max_pool2d_with_indices(x, [1, 1], [1])
    y = max_pool2d_with_indices[1]
    return y
