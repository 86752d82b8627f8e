"""Runs the graph passes of torch.compile in its order, without Dynamo and code generation."""

import gc
import re
from collections.abc import Callable, Generator
from typing import Any

import misfold_worker
import torch
from own_errors import optimizer_at_work
from torch._dispatch.python import enable_python_dispatcher
from torch._inductor import compile_fx, config, decomposition, freezing, pattern_matcher
from torch._inductor.fx_passes import (
    freezing_patterns,
    group_batch_fusion,
    joint_graph,
    post_grad,
    pre_grad,
)
from torch._inductor.virtualized import V
from torch._subclasses.fake_tensor import FakeTensorMode
from torch.fx.experimental.proxy_tensor import make_fx
from torch.fx.experimental.symbolic_shapes import DimDynamic, ShapeEnv, StatelessSymbolicContext
from torch.fx.passes.graph_transform_observer import GraphTransformObserver
from torch_driver import POST_GRAD_OPTIONS, PRE_GRAD_OPTIONS
from torch_programs import Program, forwarded, is_write, returned_nodes, text_of
from torch_tracing import CPU, Fakes, Recorder, new_module, record

# The passes that are no pattern, and that a campaign can make fire.
PASSES = (
    "sink_cat_after_pointwise",
    "remove_noop_ops",
    "constant_fold_uniform_value",
    "reinplace_inplaceable_ops",
    "constant_fold",
)


def _pattern_name(entry: Any) -> str:
    name = getattr(entry, "pattern_name", None) or getattr(entry, "handler", entry.extra_check)
    name = name if isinstance(name, str) else getattr(name, "__name__", "pattern")
    # One pattern is registered for each type and batch size, and for training.
    return re.sub(r"(_half|_mask_fp32|_bs1|_inference|_training)+$", "", name).strip("_")


def _decomposition_name(op: torch._ops.OpOverload) -> str:
    return f"decompose_{op._opname.strip('_')}"


def _own_decompositions() -> set[Any]:
    """Inductor's additions to the decompositions that all of PyTorch shares."""
    return {
        op
        for op, function in decomposition.select_decomp_table().items()
        if isinstance(op, torch._ops.OpOverload)
        and (
            function.__module__ == decomposition.__name__
            or op in decomposition.inductor_decompositions
        )
        and not re.search("backward|foreach|rand|quantiz|_$", op._opname)
    }


def _storage_of(node: Any) -> Any:
    """The node that made the storage which `node` is a view of."""
    while isinstance(node, torch.fx.Node) and node.op == "call_function":
        name = getattr(node.target, "__name__", "")
        if (source := forwarded(node)) is not None:
            node = source
        elif name == "getitem":
            parts = forwarded(node.args[0])
            node = parts[node.args[1]] if parts else node.args[0]
        elif getattr(node.target, "is_view", False) or is_write(node):
            node = node.args[0]
        else:
            break
    return node


def _effects(graph: torch.fx.Graph) -> set[str]:
    """What a caller sees of a graph beside its values."""
    inputs = {node: number for number, node in enumerate(graph.find_nodes(op="placeholder"))}
    written = [_storage_of(node.args[0]) for node in graph.nodes if is_write(node) and node.args]
    return {f"input {inputs[node]} is written to" for node in written if node in inputs} | {
        sharing_text(output, inputs[storage])
        for output, node in enumerate(returned_nodes(graph))
        if (storage := _storage_of(node)) in inputs and node.meta["val"].numel() != 0
    }


def _order_of_first_use(graph: torch.fx.Graph) -> list[int]:
    """The numbers of the inputs, in the order in which Dynamo would pass them on."""
    numbers = {node: number for number, node in enumerate(graph.find_nodes(op="placeholder"))}
    used = [source for node in graph.nodes for source in node.all_input_nodes if source in numbers]
    return [numbers[node] for node in dict.fromkeys([*used, *numbers])]


def _functionalized(function: Callable[..., Any], order: list[int]) -> Callable[..., Any]:
    """It writes to its inputs only at the end, and in this order."""

    def reordered(*given: Any) -> Any:
        return function(*[given[order.index(number)] for number in range(len(order))])

    return lambda *given: torch.func.functionalize(reordered)(*[given[number] for number in order])


def register_weight_packing() -> None:
    """Adds the patterns that `Pipeline` leaves out. That cannot be undone, so call it in a fork."""
    if config.freezing and config.cpp.weight_prepack and torch._C._has_mkldnn:
        from torch._inductor.fx_passes.mkldnn_fusion import _mkldnn_weight_pack_init

        pattern_matcher.init_once_fakemode(_mkldnn_weight_pack_init)()


def sharing_text(output: int, number: int) -> str:
    return f"returned tensor {output} shares its storage with input {number}"


class Run:
    """One program on its way through the stages."""

    def __init__(
        self, request: misfold_worker.Request, reply: misfold_worker.Reply, eager_effects: set[str]
    ) -> None:
        self.reply, self.is_traced = reply, request.trace
        # That takes one more trace for each op.
        self.explains_decompositions = request.trace and request.until in ("", "decompositions")
        self.changes = 0
        self.has_sent = False
        self.module: Any = None
        self.stage = self.pass_name = ""
        self.to_aten: Callable[[Any], Any] | None = None
        # Each effect that eager PyTorch lacks, with the stage and pass that brought it in.
        self.new_effects: dict[str, tuple[str, str]] = {}
        self.allowed_effects = eager_effects
        self._seen: list[Any] = []
        self._is_unsent = False

    def enter(self, stage: str) -> None:
        self.stage, self.pass_name = stage, ""
        self.reply.add("stage", stage)

    def watch(self, module: torch.fx.GraphModule) -> None:
        self.module = module
        self._seen = self._outline()

    def _outline(self) -> list[Any]:
        return [(node, node.target, node._args, node._kwargs) for node in self.module.graph.nodes]

    def note(self, name: str, rule: str = "") -> None:
        """Call this after each step that may have changed the graph."""
        outline = self._outline()
        if outline != self._seen:
            self._seen = outline
            self.changes += 1
            misfold_worker.fired(*[rule] if rule else [])
            self.show(name)

    def show(self, name: str) -> None:
        self._is_unsent = True
        if self.is_traced:
            self.reply.add("pass", name)
            self.pass_name = name
            self.send()

    def send(self) -> None:
        if not self._is_unsent:
            return
        self._is_unsent, self.has_sent = False, True
        module = self.to_aten(self.module) if self.to_aten else self.module
        self.reply.add("aten", text_of(module))
        place = self.stage, self.pass_name
        effects = sorted(_effects(module.graph) - self.allowed_effects)
        self.new_effects = {effect: self.new_effects.get(effect, place) for effect in effects}


class Pipeline:
    def __init__(self) -> None:
        self._run: Run | None = None
        self._passes: list[str] = []
        self._static_mode = FakeTensorMode(allow_non_fake_inputs=True, shape_env=ShapeEnv())
        self._own_decompositions = _own_decompositions()
        self._install_hooks()

    def rules(self) -> list[str]:
        """Registers Inductor's patterns, and gives the name of each rule."""
        with config.patch({"cpp.weight_prepack": False}):
            pre_grad.lazy_init()
            joint_graph.lazy_init(CPU)
            post_grad.lazy_init()
            freezing_patterns.lazy_init()
        patterns = [
            _pattern_name(entry)
            for found in gc.get_objects()
            if type(found) is pattern_matcher.PatternMatcherPass
            for entries in found.patterns.values()
            for entry in entries
        ]
        fusions = [name for name in PRE_GRAD_OPTIONS + POST_GRAD_OPTIONS if "_pass" not in name]
        decompositions = map(_decomposition_name, self._own_decompositions)
        return sorted({*patterns, *PASSES, *fusions, *decompositions})

    def _step(self, run: Run, name: str, rule: str, work: Callable[[], Any]) -> Any:
        self._passes.append(name)
        place = "/".join(self._passes)
        if run.is_traced:
            run.note("/".join(self._passes[:-1]) or run.stage)
            run.reply.add("pass", place)
        result = work()
        self._passes.pop()
        run.note(place, rule)
        if run.is_traced:
            run.reply.add("pass", "/".join(self._passes) or run.stage)
        return result

    def _install_hooks(self) -> None:
        def observe(owner: Any, method: str, name_of: Callable[..., str], is_rule: bool) -> None:
            original = getattr(owner, method)

            def observed(*args: Any, **kwargs: Any) -> Any:
                if self._run is None:
                    return original(*args, **kwargs)
                name = name_of(*args)
                rule = name if is_rule or name in PASSES else ""
                return self._step(self._run, name, rule, lambda: original(*args, **kwargs))

            setattr(owner, method, observed)

        def fusion_name(_: Any, fusion: object) -> str:
            known = {**group_batch_fusion.PRE_GRAD_FUSIONS, **group_batch_fusion.POST_GRAD_FUSIONS}
            names: dict[object, str] = {known[name]: name for name in reversed(known)}
            return names.get(type(fusion), "fusion")

        # The originals also time and log each pass, which takes longer than most passes.
        def hasten(method: str, subject_of: Callable[[Any], Any]) -> None:
            original = getattr(GraphTransformObserver, method)

            def hastened(observer: Any, work: Callable[[Any], Any]) -> Any:
                if self._run is None or config.disabled_passes:
                    return original(observer, work)
                return work(subject_of(observer.gm))

            setattr(GraphTransformObserver, method, hastened)

        hasten("apply_graph_pass", lambda module: module.graph)
        hasten("apply_gm_pass", lambda module: module)
        for method in ("apply_graph_pass", "apply_gm_pass"):
            observe(GraphTransformObserver, method, lambda observer, _: observer.passname, False)
        for kind in pattern_matcher.PatternEntry.__subclasses__():
            observe(kind, "apply", lambda entry, *_: _pattern_name(entry), True)
        observe(group_batch_fusion, "apply_group_batch_fusion", fusion_name, True)
        observe(pre_grad, "sink_cat_after_pointwise", lambda _: "sink_cat_after_pointwise", True)
        observe(freezing, "constant_fold", lambda *_: "constant_fold", True)
        # Without Dynamo, the fake mode is told from the inputs, and a program may have none.
        detect = vars(compile_fx)["detect_fake_mode"]
        vars(compile_fx)["detect_fake_mode"] = lambda *inputs: (
            detect(*inputs) or (V.fake_mode if self._run else None)
        )

    def stages(
        self, program: Program, inputs: list[torch.Tensor], run: Run
    ) -> Generator[str, None, None]:
        """Runs one stage after another, and yields the name of each when it is done."""
        self._run, self._passes = run, []
        try:
            run.enter("pre_grad")
            module = new_module()
            program.fill(module)
            order = _order_of_first_use(module.graph)
            self._pre_grad(module, inputs, run)
            function = _functionalized(module if run.changes else program.function, order)
            yield run.stage
            run.enter("decompositions")
            mode = self._decompose(program, function, inputs, run)
            yield run.stage
            fakes = [node.meta["val"] for node in run.module.graph.find_nodes(op="placeholder")]
            later: dict[str, Callable[[], Any]] = {
                "joint_graph": lambda: joint_graph.joint_graph_passes(run.module, CPU),
                "freezing": lambda: freezing.freeze(run.module, run.module, fakes),
                "post_grad": lambda: self._post_grad(run, fakes),
            }
            if not config.freezing:
                del later["freezing"]
            with V.set_fake_mode(mode), config.patch({"cpp.weight_prepack": False}):
                for stage, work in later.items():
                    run.enter(stage)
                    with optimizer_at_work():
                        work()
                    run.note(stage)
                    run.send()
                    yield stage
        finally:
            self._run = None

    def _pre_grad(self, module: torch.fx.GraphModule, inputs: list[torch.Tensor], run: Run) -> None:
        fakes = Fakes(self._static_mode)
        if config.pre_grad_fusion_options:
            interpreter = torch.fx.Interpreter(module, garbage_collect_values=False)
            interpreter.run(*[tensor.clone() for tensor in inputs])
            for node, value in interpreter.env.items():
                node.meta["example_value"] = fakes.of(value)

        def to_aten(changed: torch.fx.GraphModule) -> torch.fx.GraphModule:
            with optimizer_at_work():
                ordered = new_module()
                ordered._buffers, graph = changed._buffers, torch.fx.Graph()
                copies: dict[Any, Any] = {}

                def copy(node: torch.fx.Node) -> Any:
                    if node not in copies:
                        copies[node] = graph.node_copy(node, copy)
                    return copies[node]

                for node in changed.graph.nodes:
                    copy(node)
                ordered.graph = graph
                return record(ordered, [tensor.clone() for tensor in inputs])

        run.watch(module)
        run.to_aten = to_aten
        with optimizer_at_work():
            pre_grad.pre_grad_passes(module, fakes.of(inputs))
        run.note("pre_grad")
        run.send()
        run.to_aten = None

    def _decompose(
        self, program: Program, functional: Callable[..., Any], inputs: list[torch.Tensor], run: Run
    ) -> Any:
        """Traces as AOTAutograd does, and gives the fake mode of the graph."""
        table, mode = decomposition.select_decomp_table(), self._static_mode

        def trace(only: list[Any] | None) -> Recorder:
            recorder = Recorder(mode, table, only)
            with enable_python_dispatcher():
                run.watch(recorder.trace(functional, [tensor.clone() for tensor in inputs]))
            return recorder

        is_static = not any(named for _, _, named in program.shapes.values())
        try:
            whole = trace(None) if is_static else None
        except Exception:  # Perhaps of these values. With fake tensors, there are none.
            whole = None
        if whole is None:
            mode = self._trace_with_fakes(program, functional, inputs, run)
            run.show("tracing")
        else:
            misfold_worker.fired(
                *map(_decomposition_name, whole.decomposed & self._own_decompositions)
            )
            names = ["functionalization", *map(_decomposition_name, whole.outermost)]
            for count, name in enumerate(names[:-1] if run.explains_decompositions else []):
                trace(whole.outermost[:count])
                run.show(name)
            run.watch(whole.module)
            run.show(names[-1])
        run.send()
        return mode

    def _trace_with_fakes(
        self, program: Program, function: Callable[..., Any], inputs: list[torch.Tensor], run: Run
    ) -> Any:
        mode = FakeTensorMode(allow_non_fake_inputs=True, shape_env=ShapeEnv())
        fakes = []
        for tensor, (_, sizes, named) in zip(inputs, program.shapes.values(), strict=False):
            kinds = [
                DimDynamic.DUCK if d in named else DimDynamic.STATIC for d in range(len(sizes))
            ]
            fakes.append(mode.from_tensor(tensor, symbolic_context=StatelessSymbolicContext(kinds)))
        if run.is_traced:
            run.reply.add("pass", "tracing")
        with optimizer_at_work(), mode:
            table = decomposition.select_decomp_table()
            module = make_fx(function, table, tracing_mode="symbolic", _allow_non_fake_inputs=True)(
                *fakes
            )
        module.graph.eliminate_dead_code()
        run.watch(module)
        return mode

    def _post_grad(self, run: Run, fakes: list[torch.Tensor]) -> None:
        post_grad.view_to_reshape(run.module)
        run.watch(run.module)
        if run.changes:
            compile_fx.fake_tensor_prop(run.module, fakes, True)
        post_grad.post_grad_passes(run.module, True)
