"""The parts of the speed benchmark. Each has `rows(data, work)`."""

from typing import NamedTuple


class Row(NamedTuple):
    """Seconds. Warm is a call in a process that has done the job before; cold is a new process."""

    job: str
    input: str
    warm: float | None = None
    cold: float | None = None
    workflow: float | None = None
    peer: str = ""
    peer_warm: float | None = None
    peer_cold: float | None = None
    note: str = ""

    def cells(self) -> list[str]:
        def shown(seconds: float | None) -> str:
            return "" if seconds is None else f"{seconds:,.0f}" if seconds >= 100 else f"{seconds:.3g}"

        pairs = (self.peer_warm, self.warm), (self.peer_cold, self.cold or self.workflow)
        theirs = " / ".join(shown(peer) for peer, _ in pairs if peer)
        ratios = " / ".join(f"{float(f'{peer / ours:.2g}'):g}x" for peer, ours in pairs if peer and ours)
        times = map(shown, (self.warm, self.cold, self.workflow))
        return [self.job, self.input, *times, f"{self.peer}: {theirs}" if theirs else self.peer, ratios, self.note]


HEADER = ["Job", "Input", "Python", "Command", "Workflow", "Peer or baseline", "Ratio", "Notes"]
