"""Counts, the time left, and what a job reports to its run."""

import hashlib
import logging
from types import SimpleNamespace

import pytest

from topickeep.core import progress
from topickeep.core.progress import Count, log, open_meters, track
from topickeep.io import fetching
from topickeep.jobs.status import Status, reporting_to
from topickeep.workflow.display import forecast
from topickeep.workflow.display.notices import Notices
from topickeep.workflow.display.tally import Task


@pytest.fixture
def clock(monkeypatch):
    clock = SimpleNamespace(now=0, monotonic=lambda: clock.now)
    monkeypatch.setattr(progress, "time", clock)
    monkeypatch.setattr(forecast, "time", clock)
    return clock


def test_the_time_left_is_right_for_a_model_that_works_in_batches(clock, caplog):
    def summaries():  # four batches of eight, of 20 s each
        for _ in range(4):
            clock.now += 15
            open_meters[-1].log_news()
            clock.now += 5
            yield from range(8)

    with caplog.at_level(logging.INFO, "topickeep"):
        assert len(list(track(summaries(), 32, "clusters"))) == 32
    assert caplog.messages == [f"{8 * n} of 32 clusters, about {65 - 20 * n} s left" for n in (1, 2, 3)]


def test_a_download_counts_its_megabytes(tmp_path, server, monkeypatch):
    content = bytes(300_000)
    (tmp_path / "served/data").write_bytes(content)
    counts = []
    monkeypatch.setattr(fetching._Bar, "close", lambda bar: counts.append(open_meters[-1].count))
    fetching.retrieve(f"{server}/data", hashlib.sha256(content).hexdigest(), tmp_path / "copy")
    assert [count[:3] for count in counts] == [(0.3, 0.3, "MB")]


def test_a_job_reports_a_few_warnings_of_a_kind_and_counts_the_rest(tmp_path):
    assert Status.read(tmp_path / "job.status") is None
    with reporting_to(tmp_path / "job.status"):
        for cluster in "aabcde":
            log.warning(f"{cluster} is skipped.")
        log.warning("an answer is cut short.")
    status = Status.read(tmp_path / "job.status")
    texts = [text for _, text in status.warnings]
    assert texts == ["a is skipped.", "b is skipped.", "c is skipped.", "an answer is cut short."]
    assert status.more_warnings == 2


def task(name, estimate=1, after=(), piece=None, **fields):
    upstream = [earlier.node for earlier in after]
    needs = SimpleNamespace(seconds=estimate)
    node = SimpleNamespace(job=SimpleNamespace(id=name), upstream=upstream, needs=needs, piece=piece or name)
    return Task(name, "summarize", node=node, **fields)


def test_one_systems_shards_do_not_crowd_out_anothers_warning():
    def warning(piece, text):
        return task("any", piece=piece, status=Status(warnings=(("cut", text), ("cpu", "no card."))))

    tasks = [*(warning("a", f"s{number} is cut.") for number in range(20)), warning("b", "s99 is cut.")]
    notices = Notices()
    lines = [line.removeprefix("Warning: ") for each in tasks + tasks for line in notices.of_job(each)]
    assert lines == ["a: s0 is cut.", "a: no card.", "a: s1 is cut.", "a: s2 is cut.", "b: s99 is cut."]
    assert notices.count_held_back(tasks) == 17


@pytest.mark.parametrize(("slots", "seconds"), [(1, 300 + 400 + 400 + 50), (2, 575), (100, 400 + 50)])
def test_waiting_shards_go_by_the_running_ones_count(clock, slots, seconds):
    clock.now = 100
    running = task("1", 20, piece="bart", state="running", status=Status(Count(10, 40, "", 100)), counted_at=100)
    shards = [running, task("2", 20, piece="bart"), task("3", 20, piece="bart")]
    assert forecast.Forecast([*shards, task("score", 50, after=shards)], slots, False).seconds_left() == seconds


def test_quick_jobs_set_no_pace_for_long_ones(clock):
    tasks = [task("quick", 2, state="done", seconds=14), task("next", 3), task("long", 1000)]
    assert forecast.Forecast(tasks, 1, False).seconds_left() == 3 * (14 + 10) / (2 + 10) + 1000


@pytest.mark.parametrize(("keeps_going", "seconds"), [(True, 200 + 30), (False, 30)])
def test_jobs_that_a_failure_stops_take_no_time(clock, keeps_going, seconds):
    failed = task("failed", 50, state="failed")
    tasks = [failed, task("after", 1000, [failed]), task("other", 200), task("running", 30, state="running")]
    assert forecast.Forecast(tasks, 1, keeps_going).seconds_left() == seconds
