# Gradients that are added to rows of a new table.
import torch


def f(g: "f32[3,2]"):
    table = torch.zeros([4, 2])
    torch.ops.aten.index_put_(table, [torch.tensor([1, 3, 1])], g, True)
    return table
