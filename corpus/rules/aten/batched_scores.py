# One query for each batch entry.
import torch


def f(q: "f32[2,1,4]", k: "f32[2,4,1]"):
    return torch.bmm(q, k)
