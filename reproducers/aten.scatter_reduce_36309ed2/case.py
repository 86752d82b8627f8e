import torch


def f(x: "f32[1,1]", w: "s64[1,1]", u: "f32[1,1]"):
    y = torch.scatter_reduce(x, 1, w, u, "mean")
    return y
