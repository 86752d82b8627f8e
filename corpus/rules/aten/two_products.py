# The two products of a recurrent cell.
import torch


def f(x: "f32[2,3]", w: "f32[3,4]", h: "f32[2,4]", u: "f32[4,4]"):
    return torch.tanh(torch.mm(x, w) + torch.mm(h, u))
