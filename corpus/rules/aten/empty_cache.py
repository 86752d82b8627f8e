# The first keys, joined to an empty cache.
import torch


def f(cache: "f32[2,0]", k: "f32[2,3]"):
    return torch.cat([cache, k], 1) * 2
