"""Configures torch.compile for the members of the option `passes`."""

import re
from typing import Any

from torch._inductor.fx_passes import group_batch_fusion, split_cat

PRE_GRAD_OPTIONS = [*split_cat.pre_grad_pass_names, *group_batch_fusion.PRE_GRAD_FUSIONS]
POST_GRAD_OPTIONS = [
    name
    for name in [*split_cat.post_grad_pass_names, *group_batch_fusion.POST_GRAD_FUSIONS]
    # These need a GPU or FBGEMM.
    if not re.search("pad|group_linear", name)
]
# The least number of ops that a batch fusion takes is 5 by default.
FUSION_SETTINGS = {"min_fuse_set_size": 2}
# None of them allows another result.
SWITCHES = (
    "freezing",
    "emulate_precision_casts",
    "no_joint_graph_constant_folding",
    "no_reorder_for_locality",
)


def config_for(names: list[str]) -> dict[str, Any]:
    """The changes to torch._inductor.config that switch these passes on."""

    def chosen(known: list[str]) -> dict[str, Any]:
        # The first brings calls into the form that the others match.
        wanted = [name for name in known if name in names]
        wanted = [known[0], *wanted] if wanted else []
        return {name: {} if name.endswith("_pass") else dict(FUSION_SETTINGS) for name in wanted}

    return {
        **{name.removeprefix("no_"): name[:3] != "no_" for name in SWITCHES if name in names},
        "pre_grad_fusion_options": chosen(PRE_GRAD_OPTIONS),
        "post_grad_fusion_options": chosen(POST_GRAD_OPTIONS),
    }
