import torch


def f(x: "f32[1,2,1,1]"):
    c = torch.tensor([[[[0.0]], [[0.0]]]], dtype=torch.float32)
    one = torch.tensor(1.0, dtype=torch.float32)
    view = one.view([1])
    expand = view.expand([1])
    sub = torch.sub(0, expand)
    y = torch.convolution(x, c, sub, [1, 1], [0, 0], [1, 1], False, [0, 0], 1)
    return y
