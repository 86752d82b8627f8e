# A maximum pool with its indices.
import torch


def f(x: "f32[1,1,4,5]"):
    y, i = torch.ops.aten.max_pool2d_with_indices(x, [2, 2], [2, 2], [0, 0], [1, 1])
    return y, i
