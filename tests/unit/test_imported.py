import json
import random

import pytest
from studies import stories, summaries_by

from topickeep.core.errors import InputError
from topickeep.core.records import Listing
from topickeep.summarizers import Workload
from topickeep.summarizers.imported import Imported

CLUSTERS = stories(40)
LINES = [cluster.references[0] for cluster in CLUSTERS]
RIGHT = {cluster.id: cluster.references[0] for cluster in CLUSTERS}


@pytest.fixture
def load(tmp_path):
    def load(lines, name="out.txt", ids=None, empty=(), limit=40, **options):
        (tmp_path / name).write_text("".join(f"{line}\n" for line in lines))
        (tmp_path / "ids.txt").write_text("\n".join(ids or []))
        system = Imported(files=tmp_path / name, ids=ids and tmp_path / "ids.txt", allow_copies=True, **options)
        roster = [Listing(c.id, n < limit, 3, 0 if n in empty else 3) for n, c in enumerate(CLUSTERS)]
        return summaries_by(system, Workload([c for n, c in enumerate(CLUSTERS[:limit]) if n not in empty], 50, roster))

    return load


def records(items):
    return [json.dumps({"id": key, "summary": text}) for key, text in items]


def test_by_line_by_id_and_with_an_ids_file(load):
    assert load(LINES) == load([*LINES, "", ""]) == RIGHT
    assert load(records(reversed(RIGHT.items())), "out.jsonl") == RIGHT
    assert load(LINES[::-1], ids=list(RIGHT)[::-1]) == RIGHT


def test_an_empty_cluster_may_have_a_line_or_not(load):
    expected = {key: text for key, text in RIGHT.items() if key != "s3"}
    assert load(LINES, empty=[3]) == load(LINES[:3] + LINES[4:], empty=[3]) == expected


def test_a_limit_takes_the_whole_file_or_its_start(load):
    assert load(LINES, limit=9) == load(LINES[:9], limit=9) == dict(list(RIGHT.items())[:9])


@pytest.mark.parametrize("gap", [0, 17, 36])
@pytest.mark.parametrize("padding", [[], [""], ["Something else."]])
def test_a_lost_line_is_named_even_if_the_count_is_right(load, gap, padding):
    with pytest.raises(InputError, match=f"out.txt, line {gap + 1}: the summaries are shifted"):
        load(LINES[:gap] + LINES[gap + 1 :] + padding)


def test_an_extra_line_is_named(load):
    with pytest.raises(InputError, match="line 11: the summaries are shifted"):
        load(LINES[:10] + LINES[9:-1])


def test_shifted_ids_are_found_too(load):
    with pytest.raises(InputError, match=r"line 1: .* cluster 's0' but is about cluster 's1'"):
        load(records(zip(RIGHT, LINES[1:], strict=False)), "out.jsonl")


def test_a_shuffled_file_is_refused_unless_the_check_is_off(load):
    shuffled = random.Random(0).sample(LINES, len(LINES))
    with pytest.raises(InputError, match=r"out.txt, line \d+"):
        load(shuffled)
    assert list(load(shuffled, check=False).values()) == shuffled


def test_a_few_bad_summaries_are_no_shift(load):
    lines = ["" if n % 7 == 0 else "Nothing happened." if n % 5 == 0 else line for n, line in enumerate(LINES)]
    assert list(load(lines).values()) == lines


def test_missing_unknown_and_repeated_ids(load, caplog):
    items = list(RIGHT.items())
    assert load(records(items[1:]), "out.jsonl") == dict(items[1:])
    assert "lacks 1 of 40 clusters, first 's0'" in caplog.text
    assert len(load(records(items[:9]), "out.jsonl", partial=True)) == 9
    for rows, message in [
        (items[:9], "lacks 31 of 40"),
        ([*items, ("x", "y")], "line 41: the dataset has no cluster 'x'"),
        (items + items[:1], "line 41: a second summary for cluster 's0'"),
    ]:
        with pytest.raises(InputError, match=message):
            load(records(rows), "out.jsonl")


@pytest.mark.parametrize(
    ("lines", "line"),
    [
        (LINES[:28] + LINES[33:] + LINES[28:33], 29),
        ([LINES[int(number)] for number in sorted(map(str, range(40)))], "[34]"),
        (["Река вышла из берегов."] * 40, 1),
    ],
)
def test_far_shifts_and_foreign_files_are_named(load, lines, line):
    with pytest.raises(InputError, match=f"out.txt, line {line}: "):
        load(lines)


def test_blank_lines_are_skipped_only_if_they_part_every_summary(load):
    assert load([line for summary in LINES for line in (summary, "")]) == load(LINES)
    with pytest.raises(InputError, match="has 41 summaries"):
        load([*LINES[:-1], "", LINES[-1]])
