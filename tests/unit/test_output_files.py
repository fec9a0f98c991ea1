"""Outputs as tools write them, through the Python API and the command line."""

import json
import logging
from pathlib import Path

import pandas as pd
import pytest

import topickeep
from topickeep.cli import main
from topickeep.core.progress import log

IDS = ["dam", "vote", "cup"]
SOURCES = [
    "The old dam broke on Monday after rain. Nine homes were flooded in the valley.",
    "Voters chose a new mayor on Sunday. The turnout was the lowest in years.",
    "United won the cup final at home. Their striker scored twice before half time.",
]
REFERENCES = ["The dam broke early.", "Voters chose someone new today.", "United won again."]
SENTENCES = [["The dam broke.", "Homes flooded."], ["Voters chose.", "Turnout fell."], ["United won.", "Fans sang on."]]
OUTPUTS = [" ".join(sentences) for sentences in SENTENCES]
BY_ID = dict(zip(IDS, OUTPUTS, strict=True))
SHUFFLED = [2, 0, 1]
# The outputs share 3, 2 and 2 words with their references. F is twice that over the two lengths.
RIGHT = pytest.approx({"dam": 6 / 9, "vote": 4 / 9, "cup": 4 / 8}, abs=1e-4)
CORPUS = pd.DataFrame({"id": IDS, "document": SOURCES, "reference": REFERENCES})


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(log, "handlers", [])  # `main` sets a handler that writes to this test's captured stream.
    CORPUS.to_json("corpus.jsonl", orient="records", lines=True)
    level = log.level
    log.setLevel(logging.INFO)
    yield
    log.setLevel(level)


def write(name, text):
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_text(text, encoding="utf-8")
    return name


def lines(items):
    return "".join(f"{item}\n" for item in items)


def jsonl(records):
    return lines(map(json.dumps, records))


def csv(**columns):
    return pd.DataFrame(columns).to_csv(index=False)


def rouge1(summaries, corpus="corpus.jsonl", **options):
    table = topickeep.score(corpus, summaries, "rouge1", **options)
    return dict(zip(table.id, table.value, strict=True))


def run(capsys, command):
    main(command.split())
    return "".join(capsys.readouterr())


def openai(custom_id, text):
    choice = {"index": 0, "message": {"role": "assistant", "content": text}, "finish_reason": "stop"}
    response = {"status_code": 200, "body": {"id": "chat-1", "choices": [choice]}} if text else None
    return {"id": "batch_req_1", "custom_id": custom_id, "response": response, "error": None if text else {"code": "x"}}


def anthropic(custom_id, text):
    content = [{"type": "thinking", "thinking": "Let me see."}, {"type": "text", "text": text}]
    result = {"type": "succeeded", "message": {"role": "assistant", "content": content}}
    return {"custom_id": custom_id, "result": result if text else {"type": "errored", "error": {"type": "overloaded"}}}


def lm_eval(number, **doc):
    answers = {"resps": [[OUTPUTS[number]]], "filtered_resps": [OUTPUTS[number]]}
    return {"doc_id": number, "doc": {"article": SOURCES[number], **doc}, "target": REFERENCES[number], **answers}


def fairseq(kinds):
    logged = ["2024-01-01 10:00:00 | INFO | fairseq_cli.generate | loading model(s)"]
    for number in SHUFFLED:
        logged += [f"S-{number}\t{SOURCES[number]}", f"T-{number}\t{REFERENCES[number]}"]
        for text in OUTPUTS[number], "A worse try.":
            logged.append(f"H-{number}\t-0.25\t{'464 3290 13' if 'D' in kinds else text}")
            logged += [f"D-{number}\t-0.25\t{text}"] * ("D" in kinds)
            logged.append(f"P-{number}\t-0.1 -0.2")
    return lines([*logged, "Generate test with beam=2: BLEU4 = 10.00"])


PAIRS = [{"label": label, "predict": text} for label, text in zip(REFERENCES, OUTPUTS, strict=True)]
TABLE = pd.DataFrame({"id": IDS, "summary": OUTPUTS})[::-1]
FILES = {
    "results.csv": csv(article=SOURCES, summary=REFERENCES, generated_summary=OUTPUTS),
    "spaced names.csv": csv(**{"Summary": REFERENCES, "Predicted Text": OUTPUTS}),
    "camel case.csv": csv(referenceSummary=REFERENCES, generatedSummary=OUTPUTS),
    "described.csv": csv(summary=OUTPUTS, summary_type="very short", model_name="my model"),
    "ids of another name.csv": csv(story_key=IDS[::-1], prediction=OUTPUTS[::-1]),
    "row numbers.csv": csv(id=SHUFFLED, output=[OUTPUTS[number] for number in SHUFFLED]),
    "lists in cells.csv": csv(summary=SENTENCES),
    "generated_predictions.txt": "\n".join(OUTPUTS),
    "json lines.txt": jsonl(PAIRS),
    "printed dicts.txt": lines(PAIRS),
    "printed lists.txt": lines(SENTENCES),
    "one printed list.txt": str(OUTPUTS),
    "quoted.txt": jsonl("\n".join(sentences) for sentences in SENTENCES),
    "tabs between sentences.txt": lines("\t".join(sentences) for sentences in SENTENCES),
    "after ids.txt": lines(f"{IDS[number]}\t{OUTPUTS[number]}" for number in SHUFFLED),
    "with a header.txt": lines(["id\tsummary", *(f"{IDS[number]}\t{OUTPUTS[number]}" for number in SHUFFLED)]),
    "after numbers and scores.txt": lines(f"{number}\t-0.5\t{OUTPUTS[number]}" for number in SHUFFLED),
    "after scores.txt": lines(f"-0.5\t{text}" for text in OUTPUTS),
    "fairseq.log": fairseq("H"),
    "fairseq detokenized.txt": fairseq("HD"),
    "openai by id.jsonl": jsonl(openai(IDS[number], OUTPUTS[number]) for number in SHUFFLED),
    "openai by prefixed id.jsonl": jsonl(openai(f"task-{IDS[number]}", OUTPUTS[number]) for number in SHUFFLED),
    "openai from one.jsonl": jsonl(openai(f"request-{number + 1}", OUTPUTS[number]) for number in SHUFFLED),
    "anthropic.jsonl": jsonl(anthropic(f"req_{number:03}", OUTPUTS[number]) for number in SHUFFLED),
    "lm-eval.jsonl": jsonl(map(lm_eval, SHUFFLED)),
    "lm-eval with ids.jsonl": jsonl(lm_eval(number, id=IDS[number]) | {"doc_id": 0} for number in SHUFFLED),
    "list.json": json.dumps(OUTPUTS),
    "pipeline.json": json.dumps([[{"summary_text": text}] for text in OUTPUTS]),
    "by id.json": json.dumps(dict(reversed(BY_ID.items()))),
    "sentences by id.json": json.dumps(dict(zip(IDS, SENTENCES, strict=True))),
    "of lists.json": json.dumps({"ids": IDS[::-1], "predictions": OUTPUTS[::-1], "references": REFERENCES[::-1]}),
    "wrapped.json": json.dumps({"model": "mine", "results": TABLE.to_dict("records")}),
    "pandas.json": TABLE.to_json(),
    "pandas by row.json": TABLE.to_json(orient="index"),
    "by number.json": json.dumps({number: OUTPUTS[number] for number in SHUFFLED}),
    "before scores.txt": lines(f"{text}\t-0.5" for text in OUTPUTS),
    "pandas indexed.json": TABLE.set_index("id").to_json(),
    "sentences.jsonl": jsonl({"summary": sentences} for sentences in SENTENCES),
    "bare sentences.jsonl": jsonl(SENTENCES),
    "batches.jsonl": jsonl([OUTPUTS[:2], OUTPUTS[2:]]),
}


# Only the corpus shows that these open with ids.
WITH_KNOWN_IDS = {
    "pairs.json": TABLE.to_json(orient="values"),
    "pairs.jsonl": jsonl(reversed(BY_ID.items())),
    "printed pairs.txt": lines(reversed(BY_ID.items())),
    "colons.txt": lines(f"{key}: {text}" for key, text in reversed(BY_ID.items())),
    "commas.txt": TABLE.to_csv(index=False, header=False),
    "numbered.txt": lines(f"{number}. {text}" for number, text in enumerate(OUTPUTS, 1)),
    "moses.txt": lines(f"{number} ||| {OUTPUTS[number]} ||| F0= -1.2 ||| -0.3" for number in SHUFFLED),
}


def test_a_summary_may_open_with_its_clusters_name():
    write("out.txt", lines(["dam broke", "vote held", "cup won"]))
    assert topickeep.score("corpus.jsonl", "out.txt", "words").value.tolist() == [2, 2, 2]


def test_a_missing_text_in_pandas_is_empty():
    texts = pd.Series([pd.NA, *OUTPUTS[1:]], dtype="string")
    assert topickeep.score("corpus.jsonl", texts, "words").value.tolist() == [0, 4, 5]


@pytest.mark.parametrize("name", FILES | WITH_KNOWN_IDS)
def test_each_kind_of_file_gives_the_right_scores(name):
    assert rouge1(write(name, (FILES | WITH_KNOWN_IDS)[name])) == RIGHT


@pytest.mark.parametrize("name", sorted(FILES.keys() - {"results.csv", "spaced names.csv", "bare sentences.jsonl"}))
def test_check_shows_each_kind_of_file_alone(name, capsys):
    main(["check", write(name, FILES[name])])
    shown = capsys.readouterr().out
    assert "read 3 output(s)" in shown
    assert all(f"characters): {text}\n" in shown for text in OUTPUTS)


@pytest.mark.parametrize(
    "summaries",
    [
        SENTENCES,
        {"mine": dict(zip(IDS, SENTENCES, strict=True))},
        [{"summary_text": text} for text in OUTPUTS],
        {"id": IDS[::-1], "prediction": OUTPUTS[::-1]},
        pd.DataFrame({"summary": REFERENCES, "generated_summary": OUTPUTS}),
        TABLE.set_index("id"),
        TABLE.set_index("id").summary,
        list(reversed(BY_ID.items())),
        {"mine": "out.txt"},
        ["out.txt"],
    ],
)
def test_summaries_in_memory_give_the_right_scores(summaries):
    write("out.txt", lines(OUTPUTS))
    assert rouge1(summaries) == RIGHT


@pytest.mark.parametrize("result", [openai, anthropic])
@pytest.mark.parametrize("request_ids", [IDS, ["r-0", "r-1", "r-2"], ["r-1", "r-2", "r-3"]])
@pytest.mark.parametrize("is_listed", [True, False])
def test_a_failed_request_is_missing_and_not_empty(result, request_ids, is_listed, caplog):
    failed = [result(request_ids[1], None)] * is_listed
    write("batch.jsonl", jsonl([*failed, result(request_ids[2], OUTPUTS[2]), result(request_ids[0], OUTPUTS[0])]))
    assert rouge1("batch.jsonl") == pytest.approx({"dam": 6 / 9, "cup": 4 / 8}, abs=1e-4)
    assert "lacks 1 of 3 clusters, first 'vote'" in caplog.text


def test_a_requests_number_that_could_be_an_id_or_a_place_is_refused():
    write("batch.jsonl", jsonl(openai(f"r-{number}", text) for number, text in enumerate(OUTPUTS)))
    with pytest.raises(topickeep.InputError, match="a cluster's id or its place"):
        rouge1("batch.jsonl", CORPUS.assign(id=SHUFFLED))


@pytest.mark.parametrize(
    "text",
    [f"cup\t{OUTPUTS[2]}\nvote\ndam\t{OUTPUTS[0]}", f"H-2\t-0.1\t{OUTPUTS[2]}\nH-1\t-0.1\t\nH-0\t-0.1\t{OUTPUTS[0]}"],
)
def test_an_id_or_a_score_is_no_word_of_an_empty_summary(text):
    assert topickeep.score("corpus.jsonl", write("out.txt", text), "words").value.tolist() == [5, 0, 5]


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        (
            "a.csv",
            csv(bart_summary=OUTPUTS, t5_summary=OUTPUTS[::-1]),
            "any of 'bart_summary', 't5_summary'.*--columns",
        ),
        ("a.csv", csv(summary=OUTPUTS[::-1], output_text=OUTPUTS), "any of 'summary', 'output_text'"),
        ("a.csv", csv(id=IDS, pegasus=OUTPUTS), "Its fields: 'id', 'pegasus'"),
        (
            "a.csv",
            csv(doc_id=["cup", "vote", "dma"], summary=OUTPUTS[::-1]),
            "line 4: the dataset has no cluster 'dma'",
        ),
        ("a.txt", lines(f"x{number}y\t{text}" for number, text in enumerate(OUTPUTS)), "no cluster 'x0y'"),
        ("a.txt", lines(PAIRS)[:-9], "line 3: needs a 'predict'"),
        ("a.jsonl", jsonl({"summary": [text, f"So {text}"]} for text in OUTPUTS), "several summaries.*summary.0"),
    ],
)
def test_doubt_stops_the_run(name, text, message):
    with pytest.raises(topickeep.InputError, match=message):
        rouge1(write(name, text))


@pytest.mark.parametrize(
    ("texts", "kind"),
    [
        (REFERENCES, "references"),
        ([text.lower().replace(".", " .") for text in REFERENCES], "references"),
        ([f"{reference}\t{text}" for reference, text in zip(REFERENCES, OUTPUTS, strict=True)], "references"),
        (SOURCES, "sources"),
        ([f"Summarize: {source} TL;DR: {text}" for source, text in zip(SOURCES, OUTPUTS, strict=True)], "sources"),
    ],
)
def test_copies_stop_the_run_unless_they_are_meant(texts, kind):
    with pytest.raises(topickeep.InputError, match=f"own {kind}, word for word.*--allow-copies"):
        rouge1(write("out.txt", lines(texts)))
    assert list(rouge1("out.txt", allow_copies=True)) == IDS


def test_one_perfect_summary_is_no_copy():
    assert rouge1([REFERENCES[0], *OUTPUTS[1:]])["dam"] == 1


def test_columns_name_the_ids_of_both_files_and_several_systems(capsys):
    write("corpus.csv", csv(nr=IDS, body=SOURCES, ideal=REFERENCES))
    write("out.csv", csv(name=IDS[::-1], bart=OUTPUTS[::-1], t5=["United lost.", "Voters left.", "Dam held."]))
    columns = "id=nr,name,documents=body,references=ideal,summary=bart,t5"
    shown = run(capsys, f"score corpus.csv out.csv --metrics rouge1 --columns {columns} -o scores.csv")
    scores = pd.read_csv("scores.csv").pivot(index="id", columns="system", values="value")
    assert scores.bart.to_dict() == RIGHT
    assert scores.t5.to_dict() == pytest.approx({"dam": 2 / 6, "vote": 2 / 7, "cup": 2 / 5}, abs=1e-4)
    assert "summaries: the column 't5'; matched by id, in the column 'name'" in shown


def test_columns_reach_nested_fields_and_may_ignore_ids():
    write("out.json", json.dumps({key: {"run": {"best": text}} for key, text in BY_ID.items()}))
    assert rouge1("out.json", columns={"summary": "run.best"}) == RIGHT
    write("out.txt", lines(f"x{number}y\t{text}" for number, text in enumerate(OUTPUTS)))
    assert list(rouge1("out.txt", columns={"id": []}).values()) == list(rouge1(OUTPUTS).values())


def test_one_table_may_be_the_corpus_and_the_outputs():
    write("all.csv", csv(id=IDS, article=SOURCES, summary=REFERENCES, generated_summary=OUTPUTS))
    assert rouge1("all.csv", "all.csv") == RIGHT


@pytest.mark.parametrize(
    ("columns", "message"),
    [
        ("summary=generatd", "out.csv: has no column 'generatd'.*'generated'"),
        ("id=idd", "has no column 'idd'.*'id'"),
        ("sumary=generated", "sumary"),
        ("generated", "must be ROLE=NAME"),
    ],
)
def test_a_typo_in_columns_is_named(columns, message):
    write("out.csv", csv(generated=OUTPUTS))
    with pytest.raises(SystemExit, match=message):
        main(["score", "corpus.jsonl", write("plain.txt", lines(OUTPUTS)), "out.csv", "--columns", columns])


def test_encoding_reads_a_code_page_beside_a_unicode_corpus(capsys):
    write(
        "ru.jsonl", json.dumps({"document": "Река вышла из берегов.", "reference": "Река вышла."}, ensure_ascii=False)
    )
    Path("out.txt").write_bytes("Река разлилась.".encode("cp1251"))
    assert "0.5000" in run(capsys, "score ru.jsonl out.txt --metrics rouge1 --language ru --encoding cp1251")


def test_files_of_one_name_go_by_their_folders():
    files = [Path(write(f"{model}/generated_predictions.txt", lines(OUTPUTS))) for model in ("bart", "t5")]
    systems = topickeep.score("corpus.jsonl", files, "words").system.unique().tolist()
    assert systems == ["bart/generated_predictions", "t5/generated_predictions"]


def ratings(**columns):
    systems = {"good": OUTPUTS, "wrong": OUTPUTS[::-1], "human": REFERENCES}
    rows = [
        {"system": system, "id": key, "summary": text, "quality": len(system), **columns}
        for system, texts in systems.items()
        for key, text in zip(IDS, texts, strict=True)
    ]
    return write("ratings.jsonl", jsonl(rows))


@pytest.mark.parametrize(
    ("command", "said"),
    [
        ("score corpus.jsonl results.csv --metrics words", "the column 'generated_summary'; matched by position"),
        ("check corpus.jsonl results.csv", "the column 'summary', which holds the references"),
        ("check corpus.jsonl", "read 3 cluster(s)"),
        ("summarize corpus.jsonl --method lead", "read 3 cluster(s)"),
        ("agree corpus.jsonl ratings.jsonl --metrics rouge1", "ratings.jsonl: summaries: the column 'summary'"),
    ],
)
def test_every_command_says_what_it_read(command, said, capsys):
    write("results.csv", FILES["results.csv"])
    ratings()
    shown = run(capsys, command)
    assert said in shown
    assert all(f"'{column}'" in shown for column in ("id", "document", "reference"))
    assert "topickeep-" not in shown


def test_check_shows_each_summary_beside_its_cluster(capsys):
    shown = run(capsys, f"check corpus.jsonl {write('mine.log', FILES['fairseq.log'])} --show 1")
    assert shown.partition("\ncluster dam\n")[2].splitlines() == [
        f"  document 1 (78 characters): {SOURCES[0]}",
        f"  reference 1 (20 characters): {REFERENCES[0]}",
        f"  mine (29 characters): {OUTPUTS[0]}",
    ]


@pytest.mark.parametrize("has_references", [True, False])
def test_a_rated_table_may_be_its_own_corpus(has_references):
    rated = pd.read_json(ratings(), lines=True).merge(CORPUS if has_references else CORPUS[["id", "document"]])
    rated["quality"] = rated.system.map({"wrong": 1, "good": 2, "human": 3})
    rated.to_csv("rated.csv", index=False)
    for table in rated, "rated.csv":
        found = topickeep.agree(table, table, metrics="rouge1")
        assert ("rouge1" in set(found.metric)) == has_references


def test_agree_does_not_guess_between_two_columns():
    with pytest.raises(topickeep.InputError, match="any of 'summary', 'model_summary'"):
        topickeep.agree("corpus.jsonl", ratings(model_summary="Some other text."), metrics="words")


@pytest.mark.parametrize(
    ("corpus", "summaries", "message"),
    [
        (CORPUS, {"mine": OUTPUTS[:2]}, "^the system 'mine' has 2 summaries"),
        (CORPUS, {"mine": {"dma": "A text."}}, "^the system 'mine', row 1: the dataset has no cluster 'dma'"),
        (CORPUS, {"mine": REFERENCES}, "^the system 'mine': the summaries are the dataset's own references"),
        (CORPUS, dict(zip(IDS, SENTENCES, strict=True)), "^the systems are named like the clusters"),
        (CORPUS, {"mine": None, "other": OUTPUTS}, "^the system 'mine': expected a path"),
        (CORPUS, {"id": IDS, "summary": OUTPUTS[:2]}, "not all lists of one length"),
        (CORPUS.assign(id="same"), OUTPUTS, "^the corpus, row 2"),
    ],
)
def test_errors_name_what_the_caller_gave(corpus, summaries, message):
    with pytest.raises(topickeep.InputError, match=message):
        rouge1(summaries, corpus)


def test_the_printed_means_are_over_the_clusters_that_all_systems_have(capsys):
    write("whole.json", json.dumps(dict(zip(IDS, ["a", "b c", "d e f g h i"], strict=True))))
    write("part.json", json.dumps(dict(zip(IDS[:2], ["a", "b c"], strict=True))))
    shown = run(capsys, "score corpus.jsonl whole.json part.json --metrics words --partial --no-check")
    assert shown.count("1.5000") == 2
