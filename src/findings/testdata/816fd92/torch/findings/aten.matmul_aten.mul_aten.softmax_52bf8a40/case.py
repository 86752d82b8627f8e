import torch


def f(x: "f32[1,1,1,2]", w: "f32[1,1,2,2]", u: "f32[1,1,2,2]"):
    transpose = w.transpose(2, 3)
    matmul = x @ transpose
    mul = matmul * 2.0
    softmax = torch.softmax(mul, 2)
    y = softmax @ u
    return y
