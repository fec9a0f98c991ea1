"""Made-up stories, laid out as NIST ships TAC."""

import io
import tarfile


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
