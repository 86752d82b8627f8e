# A functional update of a slice.
import torch


def f(x: "f32[4,2]", part: "f32[2,2]"):
    return torch.slice_scatter(x + 1, part, 0, 1, 3) * 2
