# Attention with a causal mask and an added one, as in GPT-2.
import torch


def f(q: "f32[2,2,3,2]", k: "f32[2,2,3,2]", v: "f32[2,2,3,2]", c: "pred[1,1,3,3]", m: "f32[2,1,1,3]"):
    s = q @ k.permute(0, 1, 3, 2) / torch.full([], 2.0)
    s = torch.where(c, s, torch.full([], -3.4028234663852886e+38))
    return torch.softmax(s + m, -1) @ v
