"""Many requests to a chat server at once. Each answer is kept as it arrives, and none is asked for twice."""

import random
import threading
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import closing
from itertools import count
from typing import NamedTuple

from topickeep.chat.answers import Answer
from topickeep.chat.connection import Connection, Passing, Rejected
from topickeep.chat.settings import ChatSettings
from topickeep.core.errors import InputError
from topickeep.core.notes import quoted
from topickeep.core.progress import log, track
from topickeep.store.digests import digest_of
from topickeep.store.paid import journal_of

FIRST_WAIT, LONGEST_OWN_WAIT = 1.0, 60.0  # seconds; the wait doubles with each try
LONGEST_ASKED_WAIT = 3600
RETRIES_AT_A_SILENT_ADDRESS = 2  # One that has never answered is probably mistyped.
MOST_REJECTED_IN_A_ROW = 20  # More than that means a fault in the settings, not in the clusters.


class Question(NamedTuple):
    cluster_id: str
    prompt: str


class Chat:
    def __init__(self, url: str, model: str, settings: ChatSettings) -> None:
        self.url = url
        self.model = model
        self.settings = settings
        self._journal = journal_of([url, model])
        self._answers: dict[str, Answer] = {}  # by the request's digest
        self._lock = threading.Lock()
        self._stopping = threading.Event()
        self._quiet_until = 0.0  # by the monotonic clock
        self._was_reached = False
        self._rejected_in_a_row = 0

    def ask(self, questions: Sequence[Question]) -> list[Answer | None]:
        """The answers in the questions' order. With `skip_rejected`, one that the server rejects has None."""
        keys = [digest_of([question.prompt, self.settings.parameters()]) for question in questions]
        by_key = dict(zip(keys, questions, strict=True))
        for key in by_key:
            if self._journal and (fields := self._journal.get(key)):
                self._answers[key] = Answer(*fields)
        missing = {key: question for key, question in by_key.items() if key not in self._answers}
        if 0 < len(missing) < len(by_key):
            log.info(f"{len(by_key) - len(missing):,} of {len(by_key):,} answers are kept from earlier requests.")
        if missing:
            self._report(self._fetch_all(missing))
        return [self._answers.get(key) for key in keys]

    def _fetch_all(self, questions: dict[str, Question]) -> dict[str, Rejected]:
        """The rejections, by cluster. However this ends, the requests under way are awaited: they are paid for."""
        rejections = {}
        self._stopping.clear()
        with (
            closing(Connection(self.url, self.settings)) as connection,
            ThreadPoolExecutor(self.settings.concurrency) as pool,
        ):
            try:
                requests = {
                    pool.submit(self._fetch, connection, key, question.prompt): question
                    for key, question in questions.items()
                }
                for request in track(as_completed(requests), len(requests), "requests"):
                    if rejection := request.result():
                        rejections[requests[request].cluster_id] = rejection
            except KeyboardInterrupt:
                log.warning("waiting for the answers that are under way, so that they are kept.")
                raise
            finally:
                self._stopping.set()
        return dict(sorted(rejections.items()))

    def _fetch(self, connection: Connection, key: str, prompt: str) -> Rejected | None:
        try:
            answer = self._send_patiently(connection, prompt)
            if answer:
                self._keep(key, answer)
        except Rejected as rejection:
            self._count_rejection()
            return rejection
        except Exception:
            self._stopping.set()
            raise
        return None

    def _send_patiently(self, connection: Connection, prompt: str) -> Answer | None:
        """None if the work was stopped first."""
        retry_at = 0.0
        for retries_made in count():
            if not self._wait_for_turn(retry_at):
                break
            try:
                return connection.send(self.model, prompt)
            except Passing as fault:
                retry_at = self._plan_retry(fault, retries_made)
        return None

    def _wait_for_turn(self, retry_at: float) -> bool:
        while not self._stopping.is_set():
            seconds_left = max(retry_at, self._quiet_until) - time.monotonic()
            if seconds_left <= 0:
                return True
            self._stopping.wait(seconds_left)
        return False

    def _plan_retry(self, fault: Passing, retries_made: int) -> float:
        """When to try again. A wait that the server asks for holds back every request."""
        self._was_reached |= fault.reached
        is_silent = not self._was_reached and retries_made >= RETRIES_AT_A_SILENT_ADDRESS
        if is_silent or retries_made >= self.settings.retries:
            raise InputError(f"{fault} Tries made: {retries_made + 1}.") from None
        asked_wait = fault.retry_after or 0
        if asked_wait > LONGEST_ASKED_WAIT:
            raise InputError(f"{fault} It asks to wait {asked_wait / 3600:.1f} hours. Run this again then.") from None

        # Chance keeps requests that failed together from coming back together.
        own_wait = min(FIRST_WAIT * 2**retries_made, LONGEST_OWN_WAIT) * random.uniform(0.5, 1)
        wait = max(asked_wait, own_wait)
        log.info(f"{fault} Trying again in {wait:.1f} s.")
        with self._lock:
            self._quiet_until = max(self._quiet_until, time.monotonic() + asked_wait)
        return time.monotonic() + wait

    def _keep(self, key: str, answer: Answer) -> None:
        with self._lock:
            self._was_reached = True
            self._rejected_in_a_row = 0
            self._answers[key] = answer
            if self._journal:
                self._journal.add(key, answer)

    def _count_rejection(self) -> None:
        with self._lock:
            self._rejected_in_a_row += 1
            if self._rejected_in_a_row >= MOST_REJECTED_IN_A_ROW and not self.settings.skip_rejected:
                self._stopping.set()

    def _report(self, rejections: dict[str, Rejected]) -> None:
        if not rejections:
            return
        message = f"at cluster {quoted(rejections)}: {next(iter(rejections.values()))}"
        if not self.settings.skip_rejected:
            advice = "If the prompt is too long, set `input_tokens`. To go on without it, set `skip_rejected: true`."
            raise InputError(f"{message} {advice}")
        log.warning(f"{message} It is skipped.")
