# A joined tensor, and the start of it again.
import torch


def f(a: "f32[2,3]", b: "f32[2,2]"):
    c = torch.cat([a, b], 1)
    return torch.cat([c, c[:, 0:2]], 1)
