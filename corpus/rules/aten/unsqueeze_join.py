# A stack, spelled out.
import torch


def f(x: "f32[2,2,3]"):
    return torch.cat([x[:, 0].unsqueeze(1), x[:, 1].unsqueeze(1)], 1)
