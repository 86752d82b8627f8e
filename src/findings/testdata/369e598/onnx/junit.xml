<?xml version="1.0" encoding="UTF-8"?>
<testsuite name="misfold" tests="3" failures="2" errors="0" skipped="0" time="0.438">
  <testcase classname="worker" name="campaign"></testcase>
  <testcase classname="worker" name="Sub_aa82a07e"><failure message="wrong-value  worker  stage optimize  Sub  (9 hits)">wrong-value  worker  stage optimize  Sub  (9 hits)

    x = s32[] parameter(0)                        1
    w = s32[] parameter(1)                        2
    y = s32[] Sub(x, w)
  became
    y = s32[] Add(x, w)

    y  expected -1, got 3
            does not need the type s32
    id      Sub_aa82a07e
</failure></testcase>
  <testcase classname="worker" name="Add_1f636ba0"><failure message="invalid-output  worker  stage optimize  Add  (1 hit)">invalid-output  worker  stage optimize  Add  (1 hit)

    x = s32[] parameter(0)                        1
    w = s32[] parameter(1)                        2
    y = s32[] Add(x, w)

    Sum that gives v2: does not take an operand of type s32
    needs   a type like s32 or u32 or s8
    id      Add_1f636ba0
</failure></testcase>
</testsuite>
