import torch


def f(x: "f32[1,2,1,1]"):
    c = torch.tensor([[[[0.0]], [[0.0]]]], dtype=torch.float32)
    c2 = torch.tensor([-1.0], dtype=torch.float32)
    y = torch.convolution(x, c, c2, [1, 1], [0, 0], [1, 1], False, [0, 0], 1)
    return y
