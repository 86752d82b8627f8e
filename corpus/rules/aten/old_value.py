# An update that gives the value before it.
def f(count: "s32[3]", step: "s32[3]"):
    old = count.clone()
    count.add_(step)
    return old
