import torch


def f(x: "s32[]", w: "s32[]"):
    convert_element_type = torch.ops.prims.convert_element_type(x, torch.int32)
    copy2 = torch.ops.aten.copy(x, w)
    copy3 = x.copy_(copy2)
    return convert_element_type


RESULTS = "return, x"
