# Half-precision logits that are scaled, widened and shifted.
import torch


def f(x: "bf16[2,3]"):
    s = (x * 0.5).to(torch.float32)
    return s - s.amax([1], keepdim=True)
