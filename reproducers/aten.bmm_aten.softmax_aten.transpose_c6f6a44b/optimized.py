import torch


def f(x: "f32[1,1,2]", w: "f32[1,2,2]", u: "f32[1,2,2]"):
    unsqueeze = x.unsqueeze(0)
    unsqueeze2 = w.unsqueeze(0)
    unsqueeze3 = u.unsqueeze(0)
    _scaled_dot_product_flash_attention_for_cpu = torch.ops.aten._scaled_dot_product_flash_attention_for_cpu(unsqueeze, unsqueeze2, unsqueeze3, scale=1.0)
    part = _scaled_dot_product_flash_attention_for_cpu[0]
    y = part.squeeze([0])
    return y
