"""CUDA graphs. A graph records a function's kernels once, and launches them all again for the price of one call."""

from collections.abc import Callable, Hashable
from functools import partial
from typing import NamedTuple

import torch
from torch import Tensor

from topickeep.core.progress import log

MOST_GRAPHS = 64  # Each takes some memory. Any further shapes run as plain steps.

Work = Callable[[], None]


class Recorder:
    """All that touches CUDA's graph interface."""

    def __init__(self) -> None:
        self.stream = torch.cuda.Stream()  # type: ignore[no-untyped-call]
        self.pool = torch.cuda.graph_pool_handle()  # The graphs share their memory, since none leaves a result in it.

    def warm_up(self, work: Work) -> None:
        """Do the work on the stream that will record it, since libraries set themselves up for each stream."""
        self.stream.wait_stream(torch.cuda.current_stream())
        try:
            with torch.cuda.stream(self.stream):
                work()
        finally:
            torch.cuda.current_stream().wait_stream(self.stream)

    def record(self, work: Work) -> Work:
        """A function that does the work. Recording does not do it."""
        graph = torch.cuda.CUDAGraph()
        # Without `thread_local`, the thread that pins the next batch would spoil the recording.
        recording = torch.cuda.graph(graph, self.pool, self.stream, capture_error_mode="thread_local")
        generator = torch.cuda.default_generators[torch.cuda.current_device()]
        random_state = generator.clone_state()
        try:
            with torch.cuda.stream(self.stream), recording:  # A failed recording does not switch the stream back.
                work()
        except RuntimeError:
            # It also leaves the generator marked as recording, and dropout in a plain step would then be an error.
            generator.graphsafe_set_state(random_state)
            raise
        return graph.replay


def recorder_for(device: torch.device) -> Recorder | None:
    return Recorder() if device.type == "cuda" else None


class Graph(NamedTuple):
    inputs: list[Tensor]  # A replay reads these very tensors.
    replay: Work


class Replayed:
    """Calls a function, through a graph once the same shapes and settings have come before.

    The function takes tensors, and settings by name. It must never wait for the device. Its only effect must be to
    overwrite tensors that exist before the call, because a replay runs none of its Python.
    """

    def __init__(self, function: Callable[..., None], device: torch.device, enabled: bool) -> None:
        self.function = function
        self.recorder = recorder_for(device) if enabled else None
        self.seen: set[Hashable] = set()
        self.graphs: dict[Hashable, Graph] = {}

    def __call__(self, *tensors: Tensor, **settings: Hashable) -> None:
        key = (*(tensor.shape for tensor in tensors), *settings.items())
        function = partial(self.function, **settings)

        if self.recorder and key not in self.graphs and len(self.graphs) < MOST_GRAPHS:
            if key not in self.seen:
                self.recorder.warm_up(partial(function, *tensors))
                self.seen.add(key)
                return
            inputs = [tensor.clone() for tensor in tensors]
            try:
                self.graphs[key] = Graph(inputs, self.recorder.record(partial(function, *inputs)))
            except RuntimeError as error:
                log.warning(f"going on without CUDA graphs, since one could not be recorded: {error}")
                self.recorder = None
                self.graphs.clear()

        if key not in self.graphs:
            function(*tensors)
            return
        graph = self.graphs[key]
        for graph_input, tensor in zip(graph.inputs, tensors, strict=True):
            graph_input.copy_(tensor)
        graph.replay()
