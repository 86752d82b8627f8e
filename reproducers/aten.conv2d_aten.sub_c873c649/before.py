import torch


def f(x: "f32[1,2,1,1]"):
    c = torch.tensor([[[[0.0]], [[0.0]]]], dtype=torch.float32)
    convolution = torch.convolution(x, c, None, [1, 1], [0, 0], [1, 1], False, [0, 0], 1)
    y = torch.sub(convolution, 1.0, alpha=2.0)
    return y
