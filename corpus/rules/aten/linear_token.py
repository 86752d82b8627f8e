# A linear layer on one token, as in decoding.
import torch


def f(x: "f32[1,4]", w: "f32[3,4]", b: "f32[3]"):
    return torch.addmm(b, x, w.t())
