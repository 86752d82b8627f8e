# A state that is saved and then advanced.
def f(last: "f32[2,3]", state: "f32[2,3]", step: "f32[2,3]"):
    last[0:2] = state
    state.add_(step)
    return ()
