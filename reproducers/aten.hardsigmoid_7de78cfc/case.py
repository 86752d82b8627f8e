import torch


def f(x: "f64[]"):
    y = torch.nn.functional.hardsigmoid(x)
    return y
