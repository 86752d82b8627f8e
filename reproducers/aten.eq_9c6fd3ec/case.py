import torch


def f(x: "f32[2,2,1,2]", w: "f32[1,2,2,2]", u: "f32[2,2]", v: "f32[1,2,2,1]"):
    permute = x.permute([0, 2, 1, 3])
    permute2 = w.permute([0, 2, 1, 3])
    transpose = permute2.transpose(2, 3)
    matmul = permute @ transpose
    div = matmul / 2.0
    eq = u == 0
    view = eq.view([2, 1, 1, 2])
    expand = view.expand([2, 2, 2, 2])
    c = torch.tensor(-torch.inf, dtype=torch.float32)
    masked_fill = torch.masked_fill(div, expand, c)
    softmax = torch.softmax(masked_fill, 3)
    permute3 = v.permute([0, 2, 1, 3])
    y = softmax @ permute3
    return y
