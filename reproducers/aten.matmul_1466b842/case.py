import torch


def f(x: "f32[2,2]", w: "f32[1,2,1,2]", u: "f32[1,2,1,1]"):
    permute = x.permute([0, 1])
    permute2 = w.permute([0, 2, 1, 3])
    permute3 = permute2.permute([0, 1, 2, 3])
    matmul = permute @ permute3
    softmax = torch.softmax(matmul, 2)
    permute4 = u.permute([0, 2, 1, 3])
    y = softmax @ permute4
    return y
