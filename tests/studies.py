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

from topickeep import summarizers
from topickeep.core.records import Cluster
from topickeep.metrics import Sources
from topickeep.metrics._scoring import Scorer

ROOT = Path(__file__).parents[1]
WORKFLOW = {"Snakefile", "config.yaml", "envs", "profiles", "slurm", "src", "workflow"}
SUMMARIES, BOARD = "results/news/summaries.parquet", "results/news/leaderboard.csv"
COHERENCE = "results/news/coherence.csv"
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


def summaries_by(summarizer, work):
    return {row.id: row.summary for row in summarizers.run(summarizer, work) if row.summary is not None}


def scored_by(metric, clusters, summaries, names=None, **options):
    """Each measure's values, for summaries in the clusters' order, and what each summary dropped."""
    scorer = Scorer(metric, names or list(metric.measures()), Sources(clusters), **options)
    by_id = {cluster.id: summary for cluster, summary in zip(clusters, summaries, strict=True)}
    rows = list(scorer.score(scorer.pairs(by_id)))
    values = {name: score.values[:, 0].tolist() for name, score in scorer.by_name(rows).items()}
    return values, [(row.id, *row.dropped) for row in rows if row.dropped]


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

# A GPU system that is trained, as a network is. It notes each piece of work that it does, and fails where told to.
COUNTED = """
import os, pathlib
from topickeep.summarizers import Step, Summarizer

def note(line):
    with open("calls.txt", "a") as file:
        print(line, file=file)

class Learn(Step):
    split = "train"
    gpu = True

    def train(self, work, folder):
        note("train")
        (folder / "size").write_text(str(len(work.clusters)))

class Counted(Summarizer):
    weights: pathlib.Path | None = None
    gpu = True
    mem_mb = 1000

    def steps(self):
        return [Learn()]

    def summarize(self, cluster, words):
        if os.path.exists(f"fail-at-{cluster.id}"):
            raise ValueError("it broke")
        note(cluster.id)
        return cluster.documents[0][:words]
"""


@dataclass
class Run:
    output: str
    log: str  # Snakemake's own output and the jobs', which go to a file unless it is a dry run

    @property
    def jobs(self):
        """How many jobs of each rule were planned, `all`, `outdated` and `results_ready` aside."""
        table = re.search(r"Job stats:\n.*\n-.*\n((?:\w+ +\d+\n)+)", self.log)
        counts = {rule: int(count) for rule, count in map(str.split, table[1].splitlines())} if table else {}
        return Counter(
            {rule: count for rule, count in counts.items() if rule not in {"all", "outdated", "results_ready", "total"}}
        )

    @property
    def titles(self):
        """Each planned job's rule, followed by its wildcards' values."""
        lines = re.findall(r"^Job \d+: (.*)", self.log, re.MULTILINE)
        titles = set()
        for line in set(lines) - {"all", "The results are outdated.", "The results are ready."}:
            values = dict(re.findall(r"(\w+)=([^,]*)", line))
            shard = values.pop("shard", "")
            titles.add(" ".join([line.split()[0], *values.values(), shard]).strip())
        return titles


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
        shutil.copytree(self.folder, folder, symlinks=True)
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
        return Run(done.stdout, self.full_log(done.stdout))

    def full_log(self, output):
        named = re.search(r"Full log: (.*)", output)
        return (self.folder / named[1]).read_text() if named else output

    def change_dataset(self, **settings):
        self.configure(datasets={"news": self.config["datasets"]["news"] | settings})

    def calls(self):
        """The work that plug-ins have noted since this was last asked."""
        path = self.folder / "calls.txt"
        lines = path.read_text().splitlines() if path.exists() else []
        path.unlink(missing_ok=True)
        return lines

    def held_job(self):
        """The process id of a Gated job, once one is waiting."""
        marker = wait_for(lambda: next(self.folder.glob("waiting-*"), None))
        return int(marker.name.partition("-")[2])

    def table(self, name):
        path = self.folder / self.config.get("results", "results") / "news" / name
        return pd.read_csv(path) if path.suffix == ".csv" else pd.read_parquet(path)

    def results(self):
        """The bytes of every file that is published for the dataset, and of the report."""
        folder = self.folder / self.config.get("results", "results")
        paths = [*folder.glob("news/**/*"), *folder.glob("*.*")]
        return {
            str(path.relative_to(folder)).removeprefix("news/"): path.read_bytes() for path in paths if path.is_file()
        }
