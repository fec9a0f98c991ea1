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
    os.environ["PWD"] = os.getcwd()  # With --directory, the workflow learns from it where the command was typed.
    os.execv(sys.executable, snakemake_command(rest))


def snakemake_command(words: list[str]) -> list[str]:
    """From what follows `topickeep run`: perhaps a study, and then Snakemake's options."""
    has_study = bool(words) and words[0].endswith((".yaml", ".yml", ".json"))
    study = ["--configfile", _as_utf8(_find_study(words[0]))] if has_study else []
    options = _with_our_profile(words[1:] if has_study else words)
    return [sys.executable, "-P", "-m", "snakemake", *options, "--snakefile", SNAKEFILE, *study]


def _find_study(name: str) -> Path:
    for path in Path(name), HOME / "workflow/studies" / name:
        if path.exists():
            return path
    raise InputError(f"{name}: there is no such study. `topickeep init` writes one to start from.")


def _with_our_profile(words: list[str]) -> list[str]:
    """`--profile slurm` means our profile, unless the working folder has one of that name."""
    options: list[str] = []
    for word in words:
        options += word.split("=", 1) if word.startswith("--profile=") else [word]
        if options[-2:] == ["--profile", "slurm"] and not os.path.exists("slurm"):
            options[-1] = str(HOME / "profiles/slurm")
    return options


def _as_utf8(path: Path) -> str:
    """Snakemake reads no other encoding, so it gets a copy of a study that has one."""
    from topickeep.io.files.decoding import read_text
    from topickeep.io.files.yaml_values import read_yaml

    read_yaml(path)  # its message names the line
    content = read_text(path).encode()
    if content == path.read_bytes().removeprefix(codecs.BOM_UTF8):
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
