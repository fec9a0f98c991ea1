"""What a job asks of the cluster, from the size of its input."""

from dataclasses import dataclass
from typing import Self

START_SECONDS, START_MB = 1.5, 400  # of any job
LOGIN_MB = 1500  # the most memory that a job on the login node may need


@dataclass(frozen=True)
class Needs:
    seconds: float = START_SECONDS
    mem_mb: float = START_MB

    def plus(self, seconds: float = 0, mem_mb: float = 0) -> Self:
        return type(self)(self.seconds + seconds, self.mem_mb + mem_mb)

    def minutes_asked(self, attempt: int) -> int:
        """Four times the estimate, since nodes differ, and double that on each retry."""
        return round((5 + 4 * self.seconds / 60) * 2.0 ** (attempt - 1))

    def mem_mb_asked(self, attempt: int) -> int:
        """Half as much again as the estimate, room for the two Snakemake processes in a job, and double on a retry."""
        return round((600 + 1.5 * self.mem_mb) * 2.0 ** (attempt - 1))
