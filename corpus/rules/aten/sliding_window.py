# A window that drops its oldest row and takes a new one.
def f(window: "f32[4,2]", row: "f32[2]"):
    window[0:3] = window[1:4].clone()
    window[3] = row
    return window.sum([0])
