import torch


def f(x: "s32[2,3]", w: "f32[2,3]"):
    stack = torch.stack([x, w])
    nan_to_num3 = torch.nan_to_num(stack, 1.0)
    unbind = torch.unbind(nan_to_num3)
    part = unbind[0]
    part2 = unbind[1]
    return part, part2
