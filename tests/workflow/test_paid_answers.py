"""A server's answers outlive a killed run and a change of options, and its key is in none of the study's files."""

import os
import signal
import threading

from chat_server import serving
from studies import SUMMARIES, Project, wait_for

KEY = "sk-test-0123456789abcdef"


def test_a_killed_run_pays_again_only_for_the_request_that_was_under_way(tmp_path):
    project = Project.create(tmp_path / "study")
    project.change_dataset(limit=5)
    environment = os.environ | {"MY_KEY": KEY}
    killed = threading.Event()

    def hold_the_first(prompt):
        if prompt == chat.seen[0].prompt:
            killed.wait(90)
        return prompt[:60]

    def stored_answers():
        return sum(path.read_text().count("\n") for path in project.folder.glob("store/journal/*/*"))

    with serving(hold_the_first) as chat:
        options = {"method": "endpoint", "url": chat.url, "model": "m", "key_variable": "MY_KEY"}
        project.configure(systems={"llm": options})
        process = project.start("summarize", env=environment)
        try:
            wait_for(lambda: stored_answers() == 4)
        finally:
            os.killpg(process.pid, signal.SIGKILL)
            process.wait()
            killed.set()
        assert "it needs about 5 requests, with" in process.output()

        project.configure(systems={"llm": options | {"concurrency": 1, "skip_rejected": True}})
        output = project.run(SUMMARIES, "--nolock", env=environment).output

    assert [seen.prompt for seen in chat.seen[5:]] == [chat.seen[0].prompt]
    assert {seen.headers["authorization"] for seen in chat.seen} == {f"Bearer {KEY}"}
    assert (project.table("summaries.parquet").system == "llm").sum() == 5
    assert KEY not in output
    assert [path for path in project.folder.rglob("*") if path.is_file() and KEY.encode() in path.read_bytes()] == []
