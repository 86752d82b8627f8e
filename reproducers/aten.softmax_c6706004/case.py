import torch


def f(x: "f32[]"):
    softmax = torch.softmax(x, 0)
    y = torch.softmax(softmax, -1)
    return y
