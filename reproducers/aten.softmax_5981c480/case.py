import torch


def f(x: "f32[1,2,2,2]", w: "f32[2,2,1,2]", u: "f32[1,2,2,1]"):
    permute = x.permute([0, 2, 1, 3])
    permute2 = w.permute([0, 2, 1, 3])
    transpose = permute2.transpose(2, 3)
    matmul = permute @ transpose
    div = matmul / 2.0
    softmax = torch.softmax(div, 1)
    permute3 = u.permute([0, 2, 1, 3])
    y = softmax @ permute3
    return y
