import hashlib
import json
import logging
import threading
import traceback
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
import sentencepiece
import torch
import transformers
from huggingface_hub import constants
from studies import THEMES
from tiny_models import CONFIGS

from topickeep.core.errors import InputError
from topickeep.core.records import Cluster
from topickeep.neural.hub import Download, load
from topickeep.summarizers import Workload, run
from topickeep.summarizers.pretrained import Pretrained

COMMIT = "c0ffee" + "0" * 34
TOKEN = "hf_aTokenForThisTestOnly"
WHOLE_MODEL = {"config.json": b"{}", "model.safetensors": b"weights"}


class Hub(BaseHTTPRequestHandler):
    """One repository, lab/model. As on the real hub, a gated one lists its files to anyone."""

    def do_GET(self):
        files, path = self.server.files, self.path.partition("?")[0]
        if "/lab/model/" not in path:
            return self.answer(401, b"", {"X-Error-Code": "RepoNotFound"})
        if path.startswith("/api/models/lab/model/revision/"):
            return self.answer(200, json.dumps({"id": "lab/model", "sha": COMMIT}).encode())
        if path.startswith("/api/models/lab/model/tree/"):
            entries = [
                {"type": "file", "path": name, "size": len(data), "oid": oid(data)} for name, data in files.items()
            ]
            return self.answer(200, json.dumps(entries).encode())

        authorization = self.headers.get("Authorization")
        if self.server.refusal and authorization != f"Bearer {self.server.accepted_token}":
            status, code = self.server.refusal
            return self.answer(status, b"", {"X-Error-Code": code, "X-Error-Message": f"Not for {authorization}"})
        data = files[path.partition(f"/resolve/{COMMIT}/")[2]]
        return self.answer(200, data, {"X-Repo-Commit": COMMIT, "ETag": oid(data)})

    do_HEAD = do_GET

    def answer(self, status, body, headers=()):
        self.send_response(status)
        for name, value in {"Content-Length": len(body), **dict(headers)}.items():
            self.send_header(name, value)
        self.end_headers()
        if self.command == "GET":
            self.wfile.write(body)

    def log_message(self, *arguments):
        pass


def oid(data):
    return hashlib.sha1(data).hexdigest()


@pytest.fixture
def hub(tmp_path, monkeypatch):
    server = ThreadingHTTPServer(("127.0.0.1", 0), Hub)
    server.files, server.refusal, server.accepted_token = dict(WHOLE_MODEL), None, None
    server.url = f"http://127.0.0.1:{server.server_port}"
    # The client reads HF_ENDPOINT and its like once, on import, into these constants.
    monkeypatch.setattr(constants, "ENDPOINT", server.url)
    monkeypatch.setattr(
        constants, "HUGGINGFACE_CO_URL_TEMPLATE", server.url + "/{repo_id}/resolve/{revision}/{filename}"
    )
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(constants, "HF_TOKEN_PATH", str(tmp_path / "no-token"))
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
    monkeypatch.setattr(constants, "HF_HUB_DISABLE_TELEMETRY", True)
    for variable in "HF_TOKEN", "HUGGING_FACE_HUB_TOKEN", "HF_PROFILE", "HF_OIDC_RESOURCE":
        monkeypatch.delenv(variable, raising=False)
    threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
    yield server
    server.shutdown()
    server.server_close()


def download(tmp_path, name="lab/model"):
    folder = tmp_path / "download"
    folder.mkdir()
    Download(name=name, revision="main").train(Workload([], 0), folder)
    return folder


@pytest.fixture(scope="module")
def pegasus(tmp_path_factory):
    """Laid out as google/pegasus-multi_news is: spiece.model, pytorch_model.bin, and no tokenizer.json."""
    folder = tmp_path_factory.mktemp("pegasus")
    with (folder / "spiece.model").open("wb") as file:
        special_ids = {"pad_id": 0, "eos_id": 1, "unk_id": 2, "bos_id": -1}
        sentencepiece.SentencePieceTrainer.train(
            sentence_iterator=iter(THEMES),
            model_writer=file,
            vocab_size=60,
            hard_vocab_limit=False,
            num_threads=1,
            minloglevel=2,
            **special_ids,
        )
    (folder / "tokenizer_config.json").write_text('{"model_max_length": 32}')
    torch.manual_seed(0)
    # PEGASUS puts 103 tokens of its own before the pieces.
    config = transformers.PegasusConfig(**CONFIGS["pegasus"] | {"decoder_start_token_id": 0}, vocab_size=60 + 103)
    config.save_pretrained(folder)
    torch.save(transformers.PegasusForConditionalGeneration(config).state_dict(), folder / "pytorch_model.bin")
    return folder


def test_a_pegasus_with_only_spiece_and_pickled_weights_downloads_and_writes(hub, pegasus, tmp_path):
    needed = {path.name: path.read_bytes() for path in pegasus.iterdir()}
    hub.files = needed | {"tf_model.h5": b"1", "training_args.bin": b"2", "own.py": b"3", "onnx/config.json": b"4"}
    folder = download(tmp_path)
    assert {path.name: path.read_bytes() for path in folder.iterdir()} == needed | {"revision": COMMIT.encode()}

    text = THEMES[0]
    pieces = sentencepiece.SentencePieceProcessor(str(pegasus / "spiece.model")).encode(text, out_type=str)
    assert load("AutoTokenizer", folder).tokenize(text) == pieces
    system = Pretrained(model=folder, min_tokens=8)
    (conversion,) = system.steps()
    conversion.train(Workload([], 0), tmp_path)
    (row,) = run(system, Workload([Cluster("a", [text])], 6, model=tmp_path))
    assert row.summary


def test_a_missing_protobuf_is_named(pegasus, monkeypatch):
    def ask_for_tiktoken(*arguments, **options):
        raise ValueError("`tiktoken` is required to read a `tiktoken` file.")

    monkeypatch.setattr("transformers.utils.import_utils.is_protobuf_available", lambda: False)
    monkeypatch.setattr(transformers.AutoTokenizer, "from_pretrained", ask_for_tiktoken)
    with pytest.raises(InputError, match=r"needs protobuf.*scripts/setup neural"):
        load("AutoTokenizer", pegasus)


def test_code_in_pickled_weights_is_not_run(pegasus, tmp_path):
    class Touch:
        def __reduce__(self):
            return Path.touch, (tmp_path / "ran",)

    (tmp_path / "config.json").write_bytes((pegasus / "config.json").read_bytes())
    torch.save({"weight": Touch()}, tmp_path / "pytorch_model.bin")
    with pytest.raises(InputError, match="more than weights"):
        load("AutoModelForSeq2SeqLM", tmp_path)
    assert not (tmp_path / "ran").exists()


def test_pickled_weights_are_left_where_there_are_safetensors(hub, tmp_path):
    hub.files["pytorch_model.bin"] = b"pickle"
    download(tmp_path)
    assert not list(tmp_path.rglob("pytorch_model.bin"))


def test_a_repository_without_weights_is_refused(hub, tmp_path):
    hub.files = {"config.json": b"{}", "model.gguf": b"weights"}
    with pytest.raises(InputError, match=r"lab/model has no model.*GGUF"):
        download(tmp_path)


def test_a_gated_model_says_where_to_ask_and_what_to_set(hub, tmp_path):
    hub.refusal = 401, "GatedRepo"
    with pytest.raises(InputError, match=f"gated. Ask for access at {hub.url}/lab/model. Set HF_TOKEN.*No token"):
        download(tmp_path)


def test_an_unknown_name_may_be_a_private_one(hub, tmp_path):
    with pytest.raises(InputError, match=r"Check its name, unless it is private. Set HF_TOKEN"):
        download(tmp_path, "lab/mistyped")


@pytest.mark.parametrize(
    ("refusal", "message"),
    [
        ((403, "GatedRepo"), "gated.*HF_TOKEN.*has no access"),
        ((403, ""), "refused access.*HF_TOKEN.*has no access"),
        ((400, ""), r"Not for Bearer \[token\]"),
    ],
)
def test_a_refused_token_is_never_shown_though_the_hub_quotes_it(hub, tmp_path, monkeypatch, caplog, refusal, message):
    monkeypatch.setenv("HF_TOKEN", TOKEN)
    hub.refusal = refusal
    with pytest.raises(InputError, match=message) as caught:
        download(tmp_path)
    assert TOKEN not in "".join(traceback.format_exception(caught.value)) + caplog.text


def test_a_token_opens_a_gated_model_and_is_kept_nowhere(hub, tmp_path, monkeypatch, caplog, capfd):
    monkeypatch.setenv("HF_TOKEN", TOKEN)
    caplog.set_level(logging.INFO)
    hub.refusal, hub.accepted_token = (401, "GatedRepo"), TOKEN
    assert (download(tmp_path) / "model.safetensors").read_bytes() == b"weights"
    assert TOKEN not in caplog.text + "".join(capfd.readouterr())
    assert not [path for path in tmp_path.rglob("*") if path.is_file() and TOKEN.encode() in path.read_bytes()]
