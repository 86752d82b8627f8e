# A value that is stored in half precision and read back.
import torch


def f(x: "f32[2,3]"):
    return x.to(torch.bfloat16).to(torch.float32) + x
