# Logits with a temperature for each row, shifted.
def f(x: "f32[2,3]", t: "f32[2,1]"):
    s = x / t
    return s - s.amax([-1], keepdim=True)
