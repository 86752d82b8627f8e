import torch


def f(x: "f32[1,2,1,1]"):
    c = torch.tensor([[[[0.0]], [[0.0]]]], dtype=torch.float32)
    conv2d = torch.conv2d(x, c)
    y = torch.sub(conv2d, 1.0, alpha=2.0)
    return y
