"""Fetch one file of a public dataset."""

from topickeep.datasets._downloads import download
from topickeep.stages import Outputs


def run(output: Outputs, sha256: str, url: str) -> None:
    download(url, sha256, output.file)
