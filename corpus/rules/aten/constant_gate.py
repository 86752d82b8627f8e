# A gate that is computed from constants.
import torch


def f(x: "f32[2,3]"):
    return x * torch.full([3], 3.0).unsqueeze(0).expand(2, 3).floor_divide(2) + 1
