"""Count a folder's files by their role and the form of their names, so that an odd one stands out."""

import re
from collections import Counter
from pathlib import Path

from topickeep.core.notes import note, quoted

ROLES = ("documents", "references", "not read")


class Tally:
    def __init__(self) -> None:
        self.forms: dict[str, Counter[str]] = {role: Counter() for role in ROLES}

    def add(self, role: str, paths: list[Path], cluster_name: str = "") -> None:
        """In the cluster story_7, the file story_7.ref1.txt has the form ID.ref#.txt."""
        for path in paths:
            name = path.name
            rest = name.removeprefix(cluster_name)
            if rest != name and not rest[:1].isalnum():
                name = f"ID{rest}"
            self.forms[role][re.sub(r"\d+", "#", name)] += 1

    def note(self) -> None:
        for role, forms in self.forms.items():
            if forms:
                rarest_first = [form for form, _ in reversed(forms.most_common())]
                note(f"{role}: {forms.total():,} file(s) named like {quoted(rarest_first)}")
