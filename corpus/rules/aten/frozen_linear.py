# A trained layer with a scale and a shift.
import torch


def f(x: "f32[2,3]"):
    w = torch.tensor([[1.0, -2.0, 3.0], [0.5, 4.0, -1.0]])
    y = torch.nn.functional.linear(x, w, torch.tensor([2.0, -3.0]))
    return y * torch.tensor([2.0, 0.5]) + torch.tensor([1.0, 5.0])
