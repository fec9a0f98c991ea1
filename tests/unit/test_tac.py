"""TAC's layouts, on files written here in the shapes that NIST and the LDC use."""

import io
import shutil
import tarfile

import pandas as pd
import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st
from studies import ROOT, Project, stories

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


@given(
    st.lists(
        st.sampled_from(["<DOC>", "<DOCNO>x", "<TEXT>", "</TEXT>", "<P>", "<ANNOTATION>", "&", "#9;", "a;", "<", "\n"])
    )
)
def test_broken_sgml_gives_plain_text_or_nothing(pieces):
    for name, text in read_documents("".join(pieces)):
        assert name
        assert "TEXT" not in text


def packed(files):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w:gz") as archive:
        for name, content in files.items():
            member = tarfile.TarInfo(name)
            member.size = len(content := content if isinstance(content, bytes) else content.encode("latin-1"))
            archive.addfile(member, io.BytesIO(content))
    return buffer.getvalue()


def write_tac(folder, clusters, about='category = "1"', narrative=""):
    """Each story's last document is set B. Set A is listed newest first."""
    topics, documents, evaluation = "", {}, {}
    for number, cluster in enumerate(clusters, 1):
        topic, docsets = f"D11{number:02}", ""
        for docset, places in ("A", [1, 0]), ("B", [2]):
            ids = {f"APW_ENG_2007010{place + 1}.{number:04}": cluster.documents[place] for place in places}
            listed = "".join(f'<doc id = "{key}.LDC2009T13" />' for key in ids)
            docsets += f'<docset{docset} id = "{topic}A-{docset}">{listed}</docset{docset}>'
            documents |= {
                f"docs/{topic}A/{topic}A-{docset}/{key}": f'<DOC id="{key}"><TEXT>{text}</TEXT></DOC>'
                for key, text in ids.items()
            }
            for assessor in "HCAB":
                name = f"{topic}-{docset}.M.100.A.{assessor}"
                evaluation[f"eval/ROUGE/models/{name}"] = f"Café {assessor}.\n{cluster.documents[places[-1]][:150]}\n"
                evaluation[f"eval/BE/models/{name}"] = "café|a|det"
            evaluation[f"eval/ROUGE/peers/{topic}-{docset}.M.100.A.1"] = "A peer."
        topics += f'<topic id = "{topic}A" {about}><title> Café flood </title>{narrative}{docsets}</topic>\n'
    header = '<?xml version="1.0" encoding="ISO-8859-1"?>\n<!DOCTYPE TACtaskdata [<!ELEMENT TACtaskdata (topic+)>]>\n'
    folder.mkdir(parents=True)
    (folder / "GuidedSumm11_test_topics.xml.txt").write_text(f"{header}<TACtaskdata>{topics}</TACtaskdata>", "latin-1")
    (folder / "Documents.tgz").write_bytes(packed({"GuidedSumm11_test_docs_files.tar.gz": packed(documents)}))
    (folder / "GuidedSumm2011_eval.tgz").write_bytes(packed(evaluation))
    return folder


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


def test_the_tac_study_sets_its_figures_beside_the_papers(tmp_path, language):
    project = Project(tmp_path)
    write_tac(tmp_path / "data/tac2011", stories(4))
    (tmp_path / "rated.csv").write_text("system,id,Pyramid\nrun1,D1101A-B,0.2\nrun1,D1101A-B,0.4\nrun1,D1102A-B,0.5\n")
    study = yaml.safe_load((ROOT / "workflow/studies/tac2011.yaml").read_text())
    study["datasets"]["B"]["ratings"] = "rated.csv"
    project.configure(
        **study, topics={"counts": [2], "seeds": 1, "other_alphas": []}, resources={"wordnet": str(language.wordnet)}
    )
    jobs = project.run(
        *(
            f"results/tac2011/{name}"
            for name in ("published.csv", "published.tex", "B/leaderboard.csv", "B/explanations.csv")
        )
    ).jobs
    assert (jobs["fetch"], jobs["annotate"]) == (1, 2)
    table = (
        pd.read_csv(tmp_path / "results/tac2011/published.csv").set_index(["metric", "dataset", "system"]).sort_index()
    )
    assert table.published["rouge2_recall", "B", "run2"] == 0.04411
    assert table.loc[["rouge2_recall", "rougeSU4_recall", "be_recall"], "mean"].between(0.01, 1).tolist() == [True] * 12
    assert table["mean"]["rating_pyramid", "B", "run1"] == pytest.approx(0.4)
    assert "not comparable with NIST" in (tmp_path / "results/tac2011/published.tex").read_text()
    assert "redundancy" in set(pd.read_csv(tmp_path / "results/tac2011/B/leaderboard.csv").metric)
    assert set(pd.read_csv(tmp_path / "results/tac2011/B/explanations.csv").system) == {"run1", "run2"}
