# Two towers with a layer each.
import torch


def f(x: "f32[2,3]", y: "f32[2,3]", w: "f32[4,3]", u: "f32[4,3]", a: "f32[4]", b: "f32[4]"):
    return torch.relu(torch.nn.functional.linear(x, w, a)), torch.relu(torch.nn.functional.linear(y, u, b))
