# Causal attention that also gives its keys and values for a cache.
import torch


def f(q: "f32[2,3,2,2]", k: "f32[2,3,2,2]", v: "f32[2,3,2,2]", c: "pred[1,1,3,3]"):
    keys = k.permute(0, 2, 1, 3)
    values = v.permute(0, 2, 1, 3)
    s = q.permute(0, 2, 1, 3) @ keys.permute(0, 1, 3, 2) / torch.full([], 2.0)
    s = torch.where(c, s, torch.full([], -3.4028234663852886e+38))
    return torch.softmax(s, -1).clone() @ values, keys, values
