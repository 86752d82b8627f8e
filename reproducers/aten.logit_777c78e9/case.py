import torch

CALLED = "gradients"

def f(x: "f32[]"):
    y = torch.logit(x, -2)
    return y
GRADIENTS = "x"
