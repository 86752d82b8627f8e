import torch

CALLED = "gradients"

def f(x: "f32[1,1,1,1]"):
    y = torch.nn.functional.avg_pool2d(x, [1, 1], [1])
    return y
GRADIENTS = "x"
