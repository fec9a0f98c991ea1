"""Where quotations open and close, as far as counting their marks can tell."""

import re

QUOTATION_MARK = re.compile('["“”]')


def in_quotation(text: str) -> bool:
    """Whether a quotation is still open at the end of the text."""
    return len(QUOTATION_MARK.findall(text)) % 2 == 1


def outside_quotations(text: str) -> str:
    """The text without what it quotes."""
    unquoted_parts = QUOTATION_MARK.split(text)[::2]
    return " ".join(unquoted_parts)


def with_quotation_closed(sentence: str) -> str:
    """Mend a sentence that has an odd number of quotation marks, where the cause is plain."""
    if not in_quotation(sentence):
        return sentence

    # A lone mark at the end opens the next sentence.
    if sentence.endswith(' "'):
        without_mark = sentence.removesuffix(' "')
        return without_mark if '"' in without_mark else sentence

    # A quotation that follows its speaker may run on into the next sentence.
    attributed = sentence.endswith(".") and sentence[0].isalnum()
    if not attributed:
        return sentence
    closing_mark = "”" if "“" in sentence else '"'
    return sentence + closing_mark
