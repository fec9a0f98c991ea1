"""`topickeep run` and `topickeep init`."""

import codecs
import hashlib
import os
import sys
from pathlib import Path
from typing import Any

from topickeep import HOME, SNAKEFILE
from topickeep.core.errors import InputError


def register(commands: Any) -> None:
    usage = "topickeep run [STUDY.yaml] [Snakemake's options]"
    parser = commands.add_parser("run", help="run a study, or else the demo", usage=usage, allow_abbrev=False)
    parser.set_defaults(command=run, rest=[])
    parser = commands.add_parser("init", help="write a commented study to start from")
    parser.add_argument("file", nargs="?", type=Path, default=Path("study.yaml"), help="default: study.yaml")
    parser.set_defaults(command=init)


def run(rest: list[str]) -> None:
    study = []
    if rest and rest[0].endswith((".yaml", ".yml", ".json")):
        name, *rest = rest
        ready_made = HOME / "workflow/studies" / name
        study = ["--configfile", name if os.path.exists(name) or not ready_made.exists() else str(ready_made)]
        if not os.path.exists(study[1]):
            raise InputError(f"{name}: there is no such study. `topickeep init` writes one to start from.")
        study[1] = _as_utf8(Path(study[1]))
    ours = {} if os.path.exists("slurm") else {"slurm": str(HOME / "profiles/slurm")}
    rest = [part for word in rest for part in (word.split("=", 1) if word.startswith("--profile=") else [word])]
    rest = [
        ours.get(word, word) if before == "--profile" else word for before, word in zip(["", *rest], rest, strict=False)
    ]
    os.execv(sys.executable, [sys.executable, "-P", "-m", "snakemake", *rest, "--snakefile", SNAKEFILE, *study])


def _as_utf8(path: Path) -> str:
    """Snakemake reads no other encoding, so it gets a copy of a study that has one."""
    from topickeep.io.files.decoding import read_text
    from topickeep.io.files.yaml_values import read_yaml

    read_yaml(path)  # its message names the line
    if (content := read_text(path).encode()) == path.read_bytes().removeprefix(codecs.BOM_UTF8):
        return str(path)
    copy = Path(".snakemake/topickeep/studies", hashlib.sha256(content).hexdigest()[:8], path.name)
    copy.parent.mkdir(parents=True, exist_ok=True)
    copy.write_bytes(content)
    return str(copy)


def init(file: Path) -> None:
    if file.exists():
        raise InputError(f"{file}: is already there, and was left as it is.")
    file.write_bytes((HOME / "workflow/studies/starter.yaml").read_bytes())
    print(f"Wrote {file}. Edit it, then: topickeep run {file}")
