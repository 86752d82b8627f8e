import torch


def f(x: "f32[2]"):
    mul = x * 2
    convert_element_type = torch.ops.prims.convert_element_type(mul, torch.int32)
    convert_element_type2 = torch.ops.prims.convert_element_type(x, torch.int32)
    mul2 = convert_element_type2 * 1
    amax2 = torch.amax(mul2, [0], keepdim=True)
    sub = mul2 - amax2
    mul3 = sub * 2
    amax3 = torch.amax(convert_element_type, [0], keepdim=True)
    sub2 = convert_element_type - amax3
    full = torch.full([2], True, dtype=torch.bool)
    logical_not = torch.logical_not(full)
    any = torch.any(logical_not, [0], keepdim=True)
    logical_not2 = torch.logical_not(any)
    y = torch.where(logical_not2, mul3, sub2)
    return y
