import torch


def f(x: "s32[]", w: "s32[]"):
    convert_element_type = torch.ops.prims.convert_element_type(x, torch.int32)
    copy = x.copy_(w)
    return convert_element_type


RESULTS = "return, x"
