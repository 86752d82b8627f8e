import torch


def f(x: "f64[]"):
    y = torch.nn.functional.leaky_relu(x)
    return y
