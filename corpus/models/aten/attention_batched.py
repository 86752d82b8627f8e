# Attention with the heads in the batch.
import torch


def f(q: "f32[2,3,2]", k: "f32[2,3,2]", v: "f32[2,3,2]"):
    return torch.bmm(torch.softmax(torch.bmm(q, k.transpose(1, 2)), -1), v)
