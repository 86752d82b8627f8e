import torch


def f(x: "f32[2]"):
    mul = x * 2
    convert_element_type = torch.ops.prims.convert_element_type(mul, torch.int32)
    amax2 = torch.amax(convert_element_type, [0], keepdim=True)
    y = convert_element_type - amax2
    return y
