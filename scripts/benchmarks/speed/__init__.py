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
        peer_times = []
        ratios = []
        for theirs, ours in (self.peer_warm, self.warm), (self.peer_cold, self.cold or self.workflow):
            if theirs:
                peer_times.append(_shown(theirs))
            if theirs and ours:
                ratios.append(_ratio(theirs, ours))
        our_times = [_shown(self.warm), _shown(self.cold), _shown(self.workflow)]
        peer = f"{self.peer}: {' / '.join(peer_times)}" if peer_times else self.peer
        return [self.job, self.input, *our_times, peer, " / ".join(ratios), self.note]


def _shown(seconds: float | None) -> str:
    if seconds is None:
        return ""
    return f"{seconds:,.0f}" if seconds >= 100 else f"{seconds:.3g}"


def _ratio(theirs: float, ours: float) -> str:
    rounded = float(f"{theirs / ours:.2g}")  # by way of a float, so that 270 is not shown as 2.7e+02
    return f"{rounded:g}x"


HEADER = ["Job", "Input", "Python", "Command", "Workflow", "Peer or baseline", "Ratio", "Notes"]
