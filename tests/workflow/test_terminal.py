"""What a run shows."""

import contextlib
import os
import pty
import re
import select
import signal
import subprocess
import termios

from studies import COUNTED, SUMMARIES, edit, wait_for


def test_a_failure_and_a_warning_are_each_said_once(project):
    (project.folder / "mine.py").write_text(
        COUNTED.replace("        note(cluster.id)", "        warnings.warn('an answer is cut short.')")
        + "\nimport warnings\n"
    )
    (project.folder / "fail-at-s22").touch()
    project.change_dataset(train="test.jsonl", shards=2)
    project.configure(systems={"mine": {"method": "mine:Counted"}})
    run = project.run(SUMMARIES, succeeds=False)
    assert (
        run.output.count("Warning: summarize news mine: an answer is cut short.") == run.output.count("cut short") == 1
    )
    assert run.output.count("it broke") == 1
    assert run.output.splitlines()[-2:] == [
        "Error: summarize news mine 2: at cluster 's22': ValueError: it broke",
        "  Log: results/logs/summarize/news/mine/2.log",
    ]
    assert "Traceback" in (project.folder / "results/logs/summarize/news/mine/2.log").read_text()
    assert "Error in rule summarize_gpu" in run.log
    assert len(run.output.splitlines()) < 20


def test_snakemakes_own_output_comes_on_request(project):
    (project.folder / SUMMARIES).unlink()
    output = project.run(env=os.environ | {"TOPICKEEP_VERBOSE": "1"}).output
    assert re.search(r"Job stats.*Finished jobid.*Report: results/report.html", output, re.DOTALL)


def test_a_terminal_shows_a_jobs_count_and_is_wiped_after_ctrl_c(project):
    edit(project.folder / "mine.py", 'os.path.exists("hold")', 'cluster.id == "s3" and os.path.exists("hold")')
    project.add_system("mine", {"method": "mine:Gated"})
    (project.folder / "hold").touch()
    screen, terminal = pty.openpty()
    termios.tcsetwinsize(terminal, (24, 80))
    process = subprocess.Popen(
        project.command(SUMMARIES),
        cwd=project.folder,
        env=os.environ | {"TERM": "xterm"},
        stdout=terminal,
        stderr=terminal,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # a background test run ignores it
    )
    os.close(terminal)
    written = bytearray()

    def shows(text):
        with contextlib.suppress(OSError):  # once the run has ended
            while select.select([screen], [], [], 0)[0]:
                written.extend(os.read(screen, 2**16))
        return text.encode() in written

    try:
        wait_for(lambda: shows("summarize news mine 1: 3 of 23 clusters"))
    finally:
        os.killpg(process.pid, signal.SIGINT)
    wait_for(lambda: shows("Interrupted.") and process.poll())
    os.close(screen)
    after_the_wipe = written.decode().rpartition("\x1b[2K")[2]
    assert after_the_wipe.split("\r\n")[-2:] == ["Interrupted. Run the same command again to go on from here.", ""]
    assert "so far" not in after_the_wipe
    assert b"Error" not in written
    assert written.rfind(b"\x1b[?25h") > written.rfind(b"\x1b[?25l")  # The cursor is shown.


def test_a_plain_rule_without_a_log_still_says_why_it_failed(project):
    (project.folder / "mine.smk").write_text('rule mine:\n    output: "x.txt"\n    shell: "echo no luck >&2; false"\n')
    project.configure(rules=["mine.smk"])
    assert project.run("x.txt", succeeds=False).output.splitlines()[-2:] == [
        "Error: mine: it failed after this line: no luck",
        "  Log: results/logs/run.log",
    ]
