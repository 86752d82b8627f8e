import torch


def f(x: "f32[1,2,2]", w: "f32[1,2,1,2]", u: "f32[1,2,1,1]"):
    one = torch.tensor(True, dtype=torch.bool)
    permute = x.permute([0, 1, 2])
    permute2 = w.permute([0, 2, 1, 3])
    permute3 = permute2.permute([0, 1, 2, 3])
    matmul = permute @ permute3
    c = torch.tensor(-1.0, dtype=torch.float32)
    div = matmul / c
    zero = torch.tensor(0.0, dtype=torch.float32)
    where = torch.where(one, div, zero)
    softmax = torch.softmax(where, 0)
    permute4 = u.permute([0, 2, 1, 3])
    y = softmax @ permute4
    return y
