"""Made-up stories with known topics, and a folder in which to run the real workflow on them."""

import json
import random
import re
import shutil
import subprocess
import sys
import tempfile
import time
from collections import Counter
from dataclasses import asdict, dataclass
from pathlib import Path

import pandas as pd
import yaml

from topickeep.core.records import Cluster

ROOT = Path(__file__).parents[1]
WORKFLOW = {"Snakefile", "config.yaml", "envs", "profiles", "slurm", "src", "workflow"}
SUMMARIES, BOARD = "results/news/summaries.parquet", "results/news/leaderboard.csv"
THEMES = [
    "river flood dam rain levee storm valley bridge rescue boat",
    "ballot senate voter campaign poll mayor debate party election seat",
    "striker goal coach league match stadium referee season trophy defender",
    "bank market shares profit loan investor trade price merger bond",
]


def stories(count, seed=0):
    """Each story draws on one theme, and has six names that no other story has."""
    rng = random.Random(seed)

    def story(number):
        names = ["".join(rng.choice("bdfgklmnprtvz") + rng.choice("aiou") for _ in range(4)) for _ in range(6)]
        pool = THEMES[number % len(THEMES)].split() + names * 2

        def text(sentences):
            lines = (rng.choices(pool, k=rng.randint(5, 9)) for _ in range(sentences))
            return " ".join(f"The {words[0]} and the {' '.join(words[1:])}." for words in lines)

        return Cluster(f"s{number}", [text(6) for _ in range(3)], [text(3)])

    return [story(number) for number in range(count)]


def write_jsonl(path, clusters):
    path.write_text("".join(json.dumps(asdict(cluster)) + "\n" for cluster in clusters))
    return path


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


def wait_for(condition, seconds=90):
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline, "timed out"
        time.sleep(0.05)
    return found


# A user's summarizer that a test can hold up: while the file `hold` exists, it writes its process id and waits.
GATED = """
import os, pathlib, time
from topickeep.summarizers import Summarizer
from endings import ENDING

class Gated(Summarizer):
    def summarize(self, cluster, words):
        while os.path.exists("hold"):
            pathlib.Path(f"waiting-{os.getpid()}").touch()
            time.sleep(0.05)
        return cluster.documents[0][:90] + ENDING

class OnGpu(Gated):
    gpu = True
"""


@dataclass
class Run:
    output: str

    @property
    def jobs(self):
        """How many jobs of each rule were planned, `all` aside."""
        table = re.search(r"Job stats:\n.*\n-.*\n((?:\w+ +\d+\n)+)", self.output)
        counts = {rule: int(count) for rule, count in map(str.split, table[1].splitlines())} if table else {}
        counts["publish"] = counts.get("publish", 0) + counts.pop("publish_shown", 0)
        return +Counter({rule: count for rule, count in counts.items() if rule not in {"all", "total"}})


@dataclass
class Project:
    folder: Path
    root: Path = ROOT

    @classmethod
    def create(cls, folder):
        folder.mkdir(parents=True)
        clusters = stories(24)
        clusters[5] = Cluster("s5", ["<unk> ", ""], ["A reference for nothing."])
        write_jsonl(folder / "test.jsonl", clusters)
        lines = [f"<t> {cluster.documents[-1][:120]} <unk> </t> <blank>\n" for cluster in clusters]
        (folder / "theirs.txt").write_text("".join(lines))
        (folder / "mine.py").write_text(GATED)
        (folder / "endings.py").write_text("ENDING = '.'\n")
        project = cls(folder)
        project.configure(
            datasets={"news": {"test": "test.jsonl", "words": 40}},
            systems={"lexrank": None, "theirs": {"method": "imported", "files": {"news": "theirs.txt"}}},
            topics={"counts": [2, 4], "seeds": 3, "sweep_seeds": 2},
        )
        return project

    def copy(self, folder):
        shutil.copytree(self.folder, folder)
        return Project(folder, self.root)

    def own_code(self):
        """Run a private copy of the workflow from now on, which a test may edit."""
        self.root = self.folder.parent / "code"
        shutil.copytree(
            ROOT,
            self.root,
            symlinks=True,
            ignore=lambda folder, names: [n for n in names if Path(folder) == ROOT and n not in WORKFLOW],
        )
        return self.root / "src/topickeep"

    def add_system(self, label, options):
        self.configure(systems=self.config["systems"] | {label: options})

    def start(self, *arguments, **options):
        """Run in the background, in a process group of its own."""
        log = tempfile.NamedTemporaryFile("w", dir=self.folder, suffix=".log", delete=False)  # noqa: SIM115
        process = subprocess.Popen(
            self.command(*arguments), cwd=self.folder, stdout=log, stderr=log, start_new_session=True, **options
        )
        log.close()
        process.output = Path(log.name).read_text
        return process

    @property
    def config(self):
        path = self.folder / "study.yaml"
        return yaml.safe_load(path.read_text()) if path.exists() else {}

    def configure(self, **sections):
        (self.folder / "study.yaml").write_text(yaml.safe_dump(self.config | sections, sort_keys=False))

    def command(self, *arguments):
        return [
            sys.executable,
            "-m",
            "snakemake",
            *arguments,
            "-s",
            self.root / "Snakefile",
            "--configfile",
            "study.yaml",
        ]

    def run(self, *arguments, succeeds=True, env=None):
        done = subprocess.run(
            self.command(*arguments),
            cwd=self.folder,
            env=env,
            text=True,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
        )
        assert (done.returncode == 0) == succeeds, done.stdout
        return Run(done.stdout)

    def held_job(self):
        """The process id of a Gated job, once one is waiting."""
        marker = wait_for(lambda: next(self.folder.glob("waiting-*"), None))
        return int(marker.name.partition("-")[2])

    def table(self, name):
        path = self.folder / self.config.get("results", "results") / "news" / name
        return pd.read_csv(path) if path.suffix == ".csv" else pd.read_parquet(path)

    def results(self):
        """Every published file's bytes."""
        folder = self.folder / self.config.get("results", "results") / "news"
        return {str(path.relative_to(folder)): path.read_bytes() for path in folder.rglob("*") if path.is_file()}
