import torch


def f(x: "f32[]"):
    amax = torch.amax(x, [0], keepdim=True)
    sub = x - amax
    exp = torch.exp(sub)
    sum = torch.sum(exp, [0], keepdim=True)
    div = exp / sum
    amax2 = torch.amax(div, [-1], keepdim=True)
    sub2 = div - amax2
    exp2 = torch.exp(sub2)
    sum2 = torch.sum(exp2, [-1], keepdim=True)
    y = exp2 / sum2
    return y
