# Attention that adds its mask between two batched products, as in BART.
import torch


def f(q: "f32[2,2,3,2]", k: "f32[2,2,3,2]", v: "f32[2,2,3,2]", m: "f32[2,1,3,3]"):
    s = torch.bmm(q.view(4, -1, 2), k.view(4, -1, 2).transpose(1, 2))
    s = (s.view(2, 2, 3, -1) + m).view(4, 3, -1)
    return torch.bmm(torch.softmax(s, -1), v.view(4, -1, 2)).view(2, 2, 3, 2)
