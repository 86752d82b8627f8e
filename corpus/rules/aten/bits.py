# A float's bits, and the float again.
import torch


def f(x: "f32[4]"):
    bits = x.view(torch.int32)
    return bits & 7, bits.view(torch.float32) * 2
