import fcntl
import os
import tempfile
import threading
from dataclasses import replace
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from chat_server import rate_by_shared_words, serving
from hypothesis import settings
from studies import Project, stories

from topickeep.summarizers import Workload
from topickeep.text.annotation import packages
from topickeep.text.annotation.annotator import Annotator

settings.register_profile("seeded", derandomize=True, max_examples=60, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def clusters():
    return stories(24)


@pytest.fixture(scope="session")
def finished(tmp_path_factory):
    """A small study that has been run once. Tests that change anything take `project`."""
    base = tmp_path_factory.getbasetemp()
    folder = (base.parent if os.getenv("PYTEST_XDIST_WORKER") else base) / "my étude"
    with open(f"{folder}.lock", "w") as lock:  # the first worker runs it for all
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not folder.exists():
            Project.create(folder).run()
    return Project(folder).copy(base / "finished/my étude")


@pytest.fixture
def project(finished, tmp_path):
    copy = finished.copy(tmp_path / "my étude")
    yield copy
    (copy.folder / "hold").unlink(missing_ok=True)  # or a test that failed would leave its job waiting


@pytest.fixture
def server(tmp_path):
    (tmp_path / "served").mkdir()
    with ThreadingHTTPServer(
        ("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path / "served")
    ) as http:
        threading.Thread(target=http.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{http.server_port}"
        http.shutdown()


@pytest.fixture(scope="session")
def judge_url():
    with serving(rate_by_shared_words) as chat:
        yield chat.url


@pytest.fixture(scope="session")
def roberta(tmp_path_factory):
    from tiny_roberta import save_roberta  # It loads torch.

    return save_roberta(tmp_path_factory.mktemp("roberta"))


@pytest.fixture(scope="session")
def language():
    """spaCy's model and WordNet, from the user's cache. They must be downloaded, so only CI fetches them."""
    if not os.getenv("TOPICKEEP_NEEDS_LANGUAGE") and not all(
        packages.cached(name).exists() for name in packages.PACKAGES
    ):
        pytest.skip("the language resources are not fetched; set TOPICKEEP_NEEDS_LANGUAGE=1 to fetch them")
    return Language(*map(packages.fetch, packages.PACKAGES))


class Language:
    def __init__(self, spacy_model, wordnet):
        self.spacy_model, self.wordnet = spacy_model, wordnet
        self.annotator, self.folders = Annotator(spacy_model), []

    def workload(self, summarizer, clusters, words):
        """What the workflow would hand to this system: annotated clusters, and what it learned from them."""
        annotated = [replace(cluster, annotation=self.annotator.cluster(cluster)) for cluster in clusters]
        work = Workload(annotated, words, wordnet=self.wordnet).seen_by(summarizer)
        self.folders.append(folder := tempfile.TemporaryDirectory())
        summarizer.train(work, Path(folder.name))
        return replace(work, model=Path(folder.name))
