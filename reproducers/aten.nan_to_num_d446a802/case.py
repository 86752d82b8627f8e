import torch


def f(x: "s32[2,3]", w: "f32[2,3]"):
    nan_to_num = torch.nan_to_num(x, 1.0)
    nan_to_num2 = torch.nan_to_num(w, 1.0)
    return nan_to_num, nan_to_num2
