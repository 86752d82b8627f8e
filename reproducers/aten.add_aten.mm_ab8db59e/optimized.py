import torch


def f(x: "s32[]", w: "s32[1,1]", u: "s32[1,2]"):
    permute = w.permute([1, 0])
    mul = permute * u
    sum = torch.sum(mul, [0], keepdim=True)
    mul2 = sum * 1
    mul3 = x * 1
    add = mul2 + mul3
    y = torch.ops.prims.convert_element_type(add, torch.int32)
    return y
