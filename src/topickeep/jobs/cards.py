"""Give each GPU job on a machine a card of its own."""

import os
import tempfile
import time
from pathlib import Path
from typing import IO

from topickeep.core.progress import log
from topickeep.devices import OVERRIDE
from topickeep.store.locks import lock

VISIBLE = "CUDA_VISIBLE_DEVICES"
SECONDS_BETWEEN_TRIES = 0.5


def visible_cards() -> list[str]:
    if VISIBLE in os.environ:
        return [card for card in os.environ[VISIBLE].split(",") if card not in {"", "-1"}]
    return [str(number) for number, _ in enumerate(Path("/dev").glob("nvidia[0-9]*"))]


def claim_card() -> IO[bytes] | None:
    """Wait for a card that no other job of this user's has, and hide the rest. It is ours until the file is closed."""
    cards = visible_cards()
    if not cards or os.getenv(OVERRIDE) == "cpu":
        return None
    # SLURM numbers each allocation's cards from 0, so only jobs inside one allocation can be rivals.
    prefix = f"topickeep-card-{os.getuid()}-{os.getenv('SLURM_JOB_ID', 'local')}"
    announced = False
    while True:
        for card in cards:
            if held := lock(Path(tempfile.gettempdir(), f"{prefix}-{card.replace('/', '-')}")):
                os.environ[VISIBLE] = card
                return held
        if not announced:
            log.info("waiting for a free card.")
            announced = True
        time.sleep(SECONDS_BETWEEN_TRIES)
