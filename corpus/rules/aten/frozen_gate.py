# Two trained projections without a bias.
import torch


def f(x: "f32[2,2]"):
    gate = torch.mm(x, torch.tensor([[1.0, 2.0], [3.0, 4.0]]))
    return gate * torch.mm(x, torch.tensor([[2.0, 0.0], [1.0, 5.0]]))
