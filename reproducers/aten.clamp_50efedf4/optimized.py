import torch


def f(x: "f32[2,3]", w: "s32[2,3]"):
    stack = torch.stack([x, w])
    clamp3 = torch.clamp(stack, 1, 1)
    unbind = torch.unbind(clamp3)
    part = unbind[0]
    part2 = unbind[1]
    return part, part2
