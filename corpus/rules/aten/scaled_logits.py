# Scaled logits, shifted so that the largest is zero.
def f(x: "f32[2,3]"):
    s = x * 0.5
    return s - s.amax([1], keepdim=True)
