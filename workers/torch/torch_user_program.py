"""A user's own function and tensors: their graph, and runs of them exactly as they were given.

The graph has the values of a call. Strides, shared storage and earlier calls stay here, and take
effect when the program is run. Nothing runs in this process, so the program never changes.
"""

import dataclasses
import gc
import inspect
import pickle
import random
import re
import runpy
import sys
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import ExitStack, contextmanager, nullcontext, suppress
from typing import Any, NamedTuple

import numpy
import torch
from torch_forks import in_fork
from torch_gradients import gradients
from torch_programs import encode, leaves, whole_text
from torch_tracing import EagerRecorder, require_plain, storage_key, tensors_in
from torch_training import (
    Training,
    fixed_dropout,
    leaves_behind,
    live_objects,
    objects_with_ids,
    optimizer_state,
    watched_training,
    weight_names,
)

NUMBER_TYPES = {bool: torch.bool, int: torch.int64, float: torch.float64}


class Call(NamedTuple):
    args: Sequence[Any]
    kwargs: dict[str, Any]


class InvalidProgram(Exception):
    """The program does not run in eager PyTorch."""


class _Recording(NamedTuple):
    text: str
    # For each storage that a call writes to, the ids of the tensors on it that the last one uses.
    written: dict[int, set[int]]
    decomposed: list[str]


class _Inspection(NamedTuple):
    training: Training
    # The ids of the tensors that the results can be differentiated by.
    differentiable: list[int]
    unjudged: list[str]


class _DrawsNumbers(NotImplementedError):
    pass


def _results(returned: Any) -> Iterator[Any]:
    """Python's numbers become tensors, so that they are compared too."""
    for leaf in leaves(returned):
        if dataclasses.is_dataclass(leaf):
            yield from _results([getattr(leaf, field.name) for field in dataclasses.fields(leaf)])
        elif type(leaf) in NUMBER_TYPES:
            yield torch.tensor(leaf, dtype=NUMBER_TYPES[type(leaf)])
        else:
            yield leaf


def _new_tensors() -> list[torch.Tensor]:
    """Those that are not older than the last `gc.freeze`."""
    return [found for found in gc.get_objects() if issubclass(type(found), torch.Tensor)]


def _whole_storage(tensor: torch.Tensor) -> torch.Tensor:
    return torch.empty(0, dtype=tensor.dtype).set_(tensor.untyped_storage())


def _random_states() -> bytes:
    return pickle.dumps(
        [encode(torch.get_rng_state()), random.getstate(), numpy.random.get_state()]
    )


def _is_compiled(function: Any) -> bool:
    entry = getattr(function, "_compiled_call_impl", None) or getattr(function, "forward", function)
    return hasattr(entry, "_torchdynamo_orig_callable") and not hasattr(
        entry, "_torchdynamo_disable"
    )


def _input_names(function: Any, call: Call) -> dict[int, str]:
    """By the id of a tensor: the parameter that it is passed as, as torch.export names it."""
    try:
        signature = inspect.signature(getattr(function, "forward", function))
        given = dict(signature.bind(*call.args, **call.kwargs).arguments)
    except (TypeError, ValueError):
        return {}
    for parameter in signature.parameters.values():
        if parameter.kind == parameter.VAR_KEYWORD:
            given |= given.pop(parameter.name, {})
    return {
        id(leaf): "_".join(re.findall(r"[A-Za-z0-9]+", torch.utils._pytree.keystr(path)))
        for path, leaf in reversed(torch.utils._pytree.tree_flatten_with_path(given)[0])
    }


class UserProgram:
    def __init__(self, function: Any, call: Call, earlier: Sequence[Call] = ()) -> None:
        self.function, self._call, self._earlier = function, call, earlier
        self.threads = torch.get_num_threads()
        self._autocast = torch.get_autocast_dtype("cpu"), torch.is_autocast_enabled("cpu")
        self._is_inference = torch.is_inference_mode_enabled()
        self._inputs = list({id(tensor): tensor for tensor in tensors_in(call)}.values())
        # The graph's inputs. `record` adds the state that is written to, such as buffers.
        self.parameters = self._inputs
        # The parameters that stand for several tensors, which are views of them in the graph.
        self._whole_storages: list[torch.Tensor] = []
        self._has_grad = any(tensor.requires_grad for tensor in tensors_in([call, earlier]))
        self._needs_gradients = any(tensor.requires_grad for tensor in self._inputs)
        # Those that the results are differentiated by, or else whose `grad` the program sets.
        self._differentiated: list[torch.Tensor] = []
        self._accumulated: list[torch.Tensor] = []
        self._optimizers: list[torch.optim.Optimizer] = []
        self._has_dropout = False
        self.is_compiled = _is_compiled(function)
        # What no run compares.
        self.unjudged: list[str] = []
        self._dynamic_axes: list[tuple[Any, list[int]]] = []
        self._is_inspected = False

    @staticmethod
    def of_export(
        exported: torch.export.ExportedProgram, call: Call | None = None
    ) -> "UserProgram":
        if call is None and exported.example_inputs is None:
            raise InvalidProgram("it was saved without example inputs")
        program = UserProgram(exported.module(), call or Call(*exported.example_inputs))
        nodes = exported.graph.find_nodes(op="placeholder")
        specs = exported.graph_signature.input_specs
        declared = [
            node.meta.get("val")
            for node, spec in zip(nodes, specs, strict=True)
            if spec.kind.name == "USER_INPUT"
        ]
        for tensor, fake in zip(tensors_in(program._call), tensors_in(declared), strict=False):
            if axes := [d for d, size in enumerate(fake.shape) if isinstance(size, torch.SymInt)]:
                program._dynamic_axes.append((tensor, axes))
        return program

    @staticmethod
    def of_file(path: str) -> "UserProgram":
        """Runs a .pt2, or a .py with f and INPUTS."""
        if path.lower().endswith(".pt2"):
            return UserProgram.of_export(torch.export.load(path))
        scope = runpy.run_path(path)
        if "f" not in scope or not isinstance(scope.get("INPUTS"), list | tuple):
            raise InvalidProgram("a program must define the function f and the list INPUTS")
        earlier = [Call(tuple(arguments), {}) for arguments in scope.get("EARLIER", [])]
        return UserProgram(scope["f"], Call(tuple(scope["INPUTS"]), {}), earlier)

    def circumstances(self) -> list[str]:
        """What the graph does not hold, so that only a run of the program itself has it."""
        storages = [storage_key(tensor) for tensor in self._inputs]
        is_marked = any(
            name.startswith("_dynamo_") and name.endswith("dynamic_indices")
            for tensor in self._inputs
            for name in vars(tensor)
        )
        present = {
            "gradients": self._needs_gradients or bool(self._accumulated),
            "strides": any(not tensor.is_contiguous() for tensor in self._inputs),
            "storage offsets": any(tensor.storage_offset() for tensor in self._inputs),
            "shared storage": len(set(storages)) < len(storages) or bool(self._whole_storages),
            "the EARLIER calls": bool(self._earlier),
            "dynamic sizes": is_marked or bool(self._dynamic_axes),
            "the options of its own torch.compile": self.is_compiled,
        }
        return [name for name, is_present in present.items() if is_present]

    def record(
        self,
        lacking: Sequence[str] = (),
        whole_ops: Collection[Any] = (),
        with_gradients: bool = False,
    ) -> tuple[str, list[str]]:
        """The ATen ops of the last call, and notes on where they are not the program's own.
        NotImplementedError says why there is no such graph.

        `whole_ops` are recorded as they are, although eager PyTorch takes them apart.
        """
        for tensor in self._inputs:
            require_plain(tensor)
        if not self._is_inspected:
            self._inspect(with_gradients)
        try:
            recording = in_fork(lambda: self._record(lacking, whole_ops))
            if self._take_as_parameters(recording.written):
                recording = in_fork(lambda: self._record(lacking, whole_ops))
        except NotImplementedError:
            raise
        except Exception as error:
            reason = f"{type(error).__name__}: {error}".partition("\n")[0]
            raise NotImplementedError(f"its ops cannot be recorded: {reason}") from error
        notes = ["Dropout had a fixed mask, the same in all runs."] if self._has_dropout else []
        if recording.decomposed:
            notes.append(
                f"misfold lacks {', '.join(recording.decomposed)}. "
                "Its reference has PyTorch's decomposition, which eager PyTorch confirms."
            )
        return recording.text, notes

    def run(
        self, values: Sequence[torch.Tensor], backend: str | None
    ) -> tuple[list[torch.Tensor], list[torch.Tensor]]:
        """Makes all calls, the last with these values of the parameters. Gives what that returns,
        and the other results. Without a `backend`, it runs eagerly. Call it in a fork.
        """
        function = self.function
        if backend:
            torch._dynamo.reset()
            for tensor, axes in self._dynamic_axes:
                torch._dynamo.maybe_mark_dynamic(tensor, axes)
            # Compiling it again would drop the options that it has.
            function = function if self.is_compiled else torch.compile(function, backend=backend)
        with self._modes(bool(backend)):
            for args, kwargs in self._earlier:
                function(*args, **kwargs)
            for parameter, value in zip(self.parameters, values, strict=True):
                if encode(parameter) != encode(value):
                    parameter.detach().copy_(value)
            return self._last_call(function)

    def call_on(self, values: Sequence[torch.Tensor]) -> list[torch.Tensor]:
        """The last call alone, with other tensors for its inputs."""
        if self.parameters is not self._inputs:
            raise NotImplementedError("it writes to tensors that are not its inputs")
        stand_ins = dict(zip(map(id, self._inputs), values, strict=True))
        args, kwargs = torch.utils._pytree.tree_map(lambda x: stand_ins.get(id(x), x), self._call)
        return tensors_in(list(_results(self.function(*args, **kwargs))))

    def _last_call(
        self, function: Callable[..., Any]
    ) -> tuple[list[torch.Tensor], list[torch.Tensor]]:
        returned = tensors_in(list(_results(function(*self._call.args, **self._call.kwargs))))
        found = gradients(returned, self._differentiated) if self._differentiated else []
        found += [torch.zeros_like(x) if x.grad is None else x.grad for x in self._accumulated]
        return returned, optimizer_state(self._optimizers) + found

    @contextmanager
    def _modes(self, is_compiled: bool = False) -> Iterator[None]:
        with ExitStack() as modes:
            modes.enter_context(torch.inference_mode(self._is_inference))
            modes.enter_context(torch.set_grad_enabled(self._has_grad))
            modes.enter_context(torch.autocast("cpu", *self._autocast))
            if self._has_dropout:
                modes.enter_context(fixed_dropout())
            if not is_compiled and "torch._dynamo" in sys.modules:
                modes.enter_context(torch.compiler.set_stance("force_eager"))
            yield

    def _inspect(self, with_gradients: bool) -> None:
        """Finds the mode in which the program runs, and what it gives beside its results."""
        try:
            found = self._inspection()
        except NotImplementedError:
            raise
        except (Exception, SystemExit) as error:
            raise InvalidProgram(f"{type(error).__name__}: {error}") from error
        self.unjudged = found.unjudged
        if with_gradients:
            self._differentiated = objects_with_ids(torch.Tensor, found.differentiable)
        elif found.training.accumulated:
            raise NotImplementedError("it calls backward, and only `torch` judges gradients")
        elif found.differentiable:
            self.unjudged = ["gradients", *found.unjudged]
        self._accumulated = objects_with_ids(torch.Tensor, found.training.accumulated)
        self._optimizers = objects_with_ids(torch.optim.Optimizer, found.training.optimizers)
        self._is_inspected = True

    def _inspection(self) -> _Inspection:
        while True:
            try:
                return in_fork(self._other_outcomes)
            except _DrawsNumbers:
                if self._has_dropout:
                    raise
                self._has_dropout = True
            except NotImplementedError:
                raise
            except RuntimeError:  # As from a function that uses autograd itself.
                if self._has_grad:
                    raise
                self._has_grad = True

    def _other_outcomes(self) -> _Inspection:
        generators = _random_states()
        with self._modes(), watched_training() as training:
            for args, kwargs in [*self._earlier, self._call]:
                results = list(_results(self.function(*args, **kwargs)))
        if _random_states() != generators:
            raise _DrawsNumbers("it draws random numbers, other than for `dropout`")
        unjudged = sorted(
            {f"a result of type {type(y).__name__}" for y in results if not torch.is_tensor(y)}
        )
        differentiable = self._differentiable(tensors_in(results), training, unjudged)
        del results
        gc.collect()
        if kept := {id(tensor) for tensor in _new_tensors()}:
            text = "tensors that it keeps in Python objects"
            if self._earlier:
                # Their roundings may differ from those of eager PyTorch, and are not in the graph.
                raise NotImplementedError(f"its calls pass on {text}")
            weights = objects_with_ids(torch.Tensor, training.accumulated)
            optimizers = objects_with_ids(torch.optim.Optimizer, training.optimizers)
            if kept - set(map(id, [*(x.grad for x in weights), *optimizer_state(optimizers)])):
                unjudged.append(text)
        if self._earlier and training.accumulated:
            raise NotImplementedError("its calls pass on gradients")
        return _Inspection(training, differentiable, unjudged)

    def _differentiable(
        self, results: list[torch.Tensor], training: Training, unjudged: list[str]
    ) -> list[int]:
        """The inputs that require grad, and then the weights that the results depend on."""
        inputs = [x for x in self._inputs if x.requires_grad]
        if not inputs:
            return []
        if not training.calls_autograd:
            behind_inputs = set(map(id, leaves_behind(inputs)))
            weights = [key for key in map(id, leaves_behind(results)) if key not in behind_inputs]
            return [*map(id, inputs), *weights]
        # Mostly, the program's own call has freed the graph.
        with suppress(RuntimeError):
            gradients(results, inputs)
            if any(y.requires_grad for y in results):
                unjudged.append("the gradients of results that it has differentiated itself")
        return []

    def _record(self, lacking: Sequence[str], whole_ops: Collection[Any]) -> _Recording:
        """Call it in a fork."""
        if lacking:
            # Eager PyTorch has single kernels for a whole transformer layer, and for an LSTM.
            torch.backends.mha.set_fastpath_enabled(False)
            torch.backends.mkldnn.enabled = False  # type: ignore[assignment]
        with self._modes():
            before = EagerRecorder()
            with before:
                for args, kwargs in self._earlier:
                    self.function(*args, **kwargs)
            values = [parameter.detach().clone() for parameter in self.parameters]
            recorder = EagerRecorder(lacking, self._whole_storages, whole_ops)
            # Autograd takes an op apart before the recorder can see it.
            sees_all = whole_ops and not lacking and not self._has_grad
            dispatch = torch._C._AutoDispatchBelowAutograd if sees_all else nullcontext
            with recorder.guarding_reads(), dispatch():
                module = recorder.trace(lambda *_: self._last_call(self.function), self.parameters)
        names = _input_names(self.function, self._call)
        placeholders = module.graph.find_nodes(op="placeholder")
        for node, parameter in zip(placeholders, self.parameters, strict=True):
            if name := names.get(id(parameter)):
                node._rename(name)
        written = defaultdict(set)
        for tensor in [*self._inputs, *recorder.captured]:
            if storage_key(tensor) in before.written | recorder.written:
                written[storage_key(tensor)].add(id(tensor))
        differentiated = self._differentiated + self._accumulated
        known = (weight_names() if differentiated else {}) | names
        text = whole_text(module, values, [known.get(id(x)) or "a weight" for x in differentiated])
        decomposed = sorted({op._schema.name.replace("::", ".") for op in recorder.decomposed})
        return _Recording(text, dict(written), decomposed)

    def _take_as_parameters(self, written: dict[int, set[int]]) -> bool:
        """Makes each storage that is written to one parameter. Gives whether that changed any."""
        wanted = {
            key: ids
            for key, ids in written.items()
            if len(ids) > 1 or not ids <= set(map(id, self._inputs))
        }
        if not wanted or self.parameters is not self._inputs:
            return False
        # A fork has the addresses of its parent, so ids and keys hold here too.
        tensors = [x for x in live_objects(torch.Tensor) if torch._C._has_storage(x)]
        parameters = [tensor for tensor in self._inputs if storage_key(tensor) not in wanted]
        for key, ids in wanted.items():
            users = [tensor for tensor in tensors if storage_key(tensor) == key]
            users = [tensor for tensor in users if id(tensor) in ids] or users
            if not users:
                raise NotImplementedError("it writes to a tensor that no ATen op made")
            if ids == {id(users[0])}:
                parameters.append(users[0])
            else:
                self._whole_storages.append(_whole_storage(users[0]))
        self.parameters = parameters + self._whole_storages
        return True
