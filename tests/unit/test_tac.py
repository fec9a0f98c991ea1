"""TAC's layouts, on files written here in the shapes that NIST and the LDC use."""

import shutil

import pytest
from hypothesis import given
from hypothesis import strategies as st
from tac_files import packed, write_tac

from topickeep.core.errors import InputError
from topickeep.datasets.tac import Tac
from topickeep.datasets.tac.newswire import read_documents

AQUAINT = """<DOC>
<DOCNO> NYT19980601.0001 </DOCNO>
<DOCTYPE> NEWS STORY </DOCTYPE>
<BODY>
<SLUG> BC-DAM-NYT </SLUG>
<HEADLINE>
DAM BREAKS
</HEADLINE>
   By A WRITER &LR; &QL;
<TEXT>
<P>
   NEW YORK _ The dam broke
on Monday.&Cx1f;
</P>
<ANNOTATION>
   (STORY CAN END HERE)
</ANNOTATION>
<P>
   ``Smith &AMP; Sons built it,'' he said.
</P>
</TEXT>
</BODY>
</DOC>
"""
INDENTED = """<DOC><DOCNO>XIE19990101.0002</DOCNO><TEXT>
\tBEIJING, June 1 (Xinhua) -- The dam broke
on Monday.
\t"Smith &amp; Sons built it," he said.
</TEXT></DOC>"""
GIGAWORD = """<DOCSTREAM><DOC id="APW_ENG_20070101.0003.LDC2009T13" type="story" >
<HEADLINE>Dam breaks</HEADLINE><DATELINE>SEATTLE</DATELINE>
<TEXT>
<P>
The dam broke on
Monday.
</P>
<P>
"Smith &amp; Sons built it," he said.
</P>
</TEXT></DOC></DOCSTREAM>"""


def test_the_sgml_variants_give_one_story():
    story = 'The dam broke on Monday.\n\n"Smith & Sons built it," he said.'
    ids = ["NYT19980601.0001", "XIE19990101.0002", "APW_ENG_20070101.0003"]
    assert dict(read_documents(AQUAINT + INDENTED + GIGAWORD)) == dict.fromkeys(ids, story)


def test_tac_2011_gives_the_id_in_a_docid_element():
    document = """<DOC>
<DOCID> NYT_ENG_20070818.0008.LDC2009T13 </DOCID>
<DOCTYPE SOURCE="newswire"> NEWS STORY </DOCTYPE>
<DATETIME> 2007-08-18 </DATETIME>
<BODY><HEADLINE> Dam breaks </HEADLINE>
<TEXT><P>The dam broke.</P><P>Nobody was hurt.</P></TEXT></BODY>
</DOC>"""
    assert dict(read_documents(document)) == {"NYT_ENG_20070818.0008": "The dam broke.\n\nNobody was hurt."}


@given(
    st.lists(
        st.sampled_from(["<DOC>", "<DOCNO>x", "<TEXT>", "</TEXT>", "<P>", "<ANNOTATION>", "&", "#9;", "a;", "<", "\n"])
    )
)
def test_broken_sgml_gives_plain_text_or_nothing(pieces):
    for name, text in read_documents("".join(pieces)):
        assert name
        assert "TEXT" not in text


def read(folder, docset="A"):
    return [cluster for _, cluster in Tac(set=docset).read([folder], "test")]


def test_both_sets_from_nested_archives_and_from_their_unpacked_copy(tmp_path, clusters):
    folder = write_tac(tmp_path / "tac", clusters[:2])
    first, update = read(folder)[1], read(folder, "B")[1]
    assert (first.id, first.title, first.category, update.id) == ("D1102A-A", "Café flood", "1", "D1102A-B")
    assert first.documents == update.earlier_documents == clusters[1].documents[:2]
    assert (update.documents, first.earlier_documents) == (clusters[1].documents[2:], [])
    assert [text[:7] for text in update.references] == ["Café A.", "Café B.", "Café C.", "Café H."]
    while archive := next(folder.glob("*gz"), None):
        shutil.unpack_archive(archive, folder, filter="data")
        archive.unlink()
    assert read(folder, "B")[1] == update


def test_a_narrative_of_2008_gives_the_aspects(tmp_path, clusters):
    folder = write_tac(
        tmp_path / "tac", clusters[:1], "", "<narrative>\nDescribe the flood.\nWho was hurt?\n</narrative>"
    )
    assert read(folder)[0].aspects == ["Describe the flood.", "Who was hurt?"]


@pytest.mark.parametrize(
    ("name", "change", "message"),
    [
        ("Documents.tgz", lambda content: content[:-200], "Documents.tgz: the archive is damaged or cut short"),
        ("Documents.tgz", lambda _: packed({}), "topic D1101A: the document APW_ENG_20070101.0001 is nowhere"),
        ("GuidedSumm11_test_topics.xml.txt", lambda content: content[:-9], r"is not valid XML: .*line \d"),
        (
            "GuidedSumm2011_eval.tgz",
            lambda _: packed({"D1001-A.M.100.A.A": "2010"}),
            "no model summary named like D1101-A",
        ),
    ],
)
def test_a_damaged_copy_names_the_place(tmp_path, clusters, name, change, message):
    path = write_tac(tmp_path / "tac", clusters[:3]) / name
    path.write_bytes(change(path.read_bytes()))
    with pytest.raises(InputError, match=message):
        read(path.parent)
