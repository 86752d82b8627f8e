# Half-precision attention with its softmax in float32.
import torch


def f(q: "f16[2,3,2,2]", k: "f16[2,3,2,2]", v: "f16[2,3,2,2]"):
    s = q.permute(0, 2, 1, 3) @ k.permute(0, 2, 1, 3).transpose(-2, -1) / 2.0
    return torch.softmax(s.to(torch.float32), -1).to(torch.float16) @ v.permute(0, 2, 1, 3)
