# Three trained projections of one input.
import torch


def f(x: "f32[2,2]"):
    q = torch.addmm(torch.tensor([1.0, 2.0]), x, torch.tensor([[1.0, 2.0], [3.0, 4.0]]))
    k = torch.addmm(torch.tensor([3.0, 5.0]), x, torch.tensor([[2.0, 0.0], [1.0, 5.0]]))
    v = torch.addmm(torch.tensor([4.0, 7.0]), x, torch.tensor([[3.0, 1.0], [6.0, 2.0]]))
    return q, k, v
