import torch


def f(x: "s32[]", w: "s32[]"):
    div = x / w
    convert_element_type = torch.ops.prims.convert_element_type(div, torch.int32)
    scalar_tensor = torch.scalar_tensor(1, dtype=torch.int32)
    ge = w >= 0
    neg = torch.neg(scalar_tensor)
    where = torch.where(ge, scalar_tensor, neg)
    mul = x * where
    amax2 = torch.amax(mul, [], keepdim=True)
    sub = mul - amax2
    mul2 = where * w
    div2 = sub / mul2
    amax3 = torch.amax(convert_element_type, [], keepdim=True)
    sub2 = convert_element_type - amax3
    full = torch.full([], True, dtype=torch.bool)
    logical_not = torch.logical_not(full)
    any = torch.any(logical_not, [], keepdim=True)
    logical_not2 = torch.logical_not(any)
    y = torch.where(logical_not2, div2, sub2)
    return y
