import torch


def f(x: "f32[2]", w: "f32[1,2,2,2]", u: "f32[1,2,1,1]"):
    zero = torch.tensor(False, dtype=torch.bool)
    permute = x.permute([0])
    permute2 = w.permute([0, 1, 2, 3])
    permute3 = permute2.permute([0, 1, 3, 2])
    matmul = permute @ permute3
    zero2 = torch.tensor(0.0, dtype=torch.float32)
    div = matmul / zero2
    zero3 = torch.tensor(0.0, dtype=torch.float32)
    where = torch.where(zero, div, zero3)
    softmax = torch.softmax(where, 0)
    permute4 = u.permute([0, 2, 1, 3])
    y = softmax @ permute4
    return y
