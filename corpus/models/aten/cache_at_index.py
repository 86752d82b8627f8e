# New keys at given positions of a cache.
import torch


def f(cache: "f32[4,2]", k: "f32[2,2]"):
    torch.ops.aten.index_put_(cache, [torch.tensor([3, 1])], k)
    return cache * 2
