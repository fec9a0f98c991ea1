"""Finding a table's header and its delimiter."""

import csv
import io
import random

import pytest

from topickeep.core.errors import InputError
from topickeep.io.files import csv_rows


def records(tmp_path, text, name="a.csv"):
    path = tmp_path / name
    path.write_bytes(text.encode())
    return [record for _, record in csv_rows.rows(path, ["documents", "text"])]


@pytest.mark.parametrize("header", ["documents", "Body", "The article's body"])
def test_one_column_is_never_split(tmp_path, header):
    text = f'{header}\nRain; then sun\n""\n\n"Votes, counted; twice"\n'
    assert records(tmp_path, text) == [{header: "Rain; then sun"}, {header: ""}, {header: "Votes, counted; twice"}]


@pytest.mark.parametrize("delimiter", ",;|\t")
def test_without_a_usual_column_the_first_row_is_the_header(tmp_path, delimiter):
    text = f'\nUpdate{delimiter}Background\n"Rain.\nText\nMore."{delimiter}Dry.\n'
    assert records(tmp_path, text) == [{"Update": "Rain.\nText\nMore.", "Background": "Dry."}]


@pytest.mark.parametrize("text", ["", "\n\n", "documents\n"])
def test_a_table_without_rows_has_no_records(tmp_path, text):
    assert records(tmp_path, text) == []


@pytest.mark.parametrize("title", ["", "sep=;\n", "Corpus, text\n;;\n", '"Floods" in 2024\n'])
def test_a_title_is_skipped(tmp_path, title):
    assert records(tmp_path, f"{title}id;documents\n1;Rain, sun\n") == [{"id": "1", "documents": "Rain, sun"}]


def test_whatever_a_csv_writer_writes_is_read_back(tmp_path):
    generator = random.Random(0)
    names = ["", "id", "Unnamed: 0", "Score (1, 5)", "a;b", "a|b", "rater's note", "n/a", "résumé", "#", "two\nlines"]
    cells = ["Rain, then sun", 'He said "no"', "a;b;c", "One. ||||| Two.", "3,5", "Two\nlines"]
    for _ in range(500):
        header = [*generator.sample(names, generator.randint(1, 4)), "documents"]
        generator.shuffle(header)
        row = generator.choices(cells, k=len(header))
        table = io.StringIO()
        quoting = generator.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
        csv.writer(table, delimiter=generator.choice(",;\t"), quoting=quoting).writerows([header, row])
        assert records(tmp_path, table.getvalue()) == [dict(zip(header, row, strict=True))], table.getvalue()


def test_an_open_quotation_mark_in_a_title_does_not_swallow_the_table(tmp_path):
    with pytest.raises(InputError, match="line 1: a quotation mark is not closed"):
        records(tmp_path, '"Floods\nid;documents\n1;Rain\n')
