import torch


def f(x: "f64[1,1,2]"):
    y = torch.nn.functional.interpolate(x, [3], mode="linear")
    return y
