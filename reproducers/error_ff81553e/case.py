import torch


def f(x: "s32[1]"):
    clone = x.clone()
    y = torch.repeat_interleave(clone, 1, 0)
    return y
