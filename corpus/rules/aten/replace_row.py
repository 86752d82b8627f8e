# A functional update of one row of an input.
import torch


def f(x: "f32[3,2]", row: "f32[2]"):
    return torch.select_scatter(x, row, 0, 1), x.sum([0])
