import torch


def f(x: "f64[]"):
    y = torch.nn.functional.celu(x)
    return y
