# The last line of Adam.
import torch


def f(p: "f32[3]", m: "f32[3]", v: "f32[3]"):
    return p + m / (torch.sqrt(v.abs()) + 0.5) * -2.0
