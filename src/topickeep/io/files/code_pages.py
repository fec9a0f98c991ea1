"""Whether bytes that are not UTF-8 are text in the code page that Windows uses for their language."""

import re

WESTERN = "cp1252"
LATIN_CODE_PAGES = {WESTERN, "cp1250", "cp1254", "cp1257"}
LANGUAGES_BY_CODE_PAGE = {
    "cp874": ["th"],
    "cp932": ["ja"],
    "cp949": ["ko"],
    "cp1250": ["cs", "hr", "hu", "pl", "ro", "sk", "sl"],
    "cp1251": ["bg", "ru", "uk"],
    "cp1253": ["el"],
    "cp1254": ["tr"],
    "cp1255": ["he"],
    "cp1256": ["ar", "fa", "ur"],
    "cp1257": ["et", "lt", "lv"],
    "cp1258": ["vi"],
    "gb18030": ["zh"],
}
CODE_PAGES = {language: page for page, languages in LANGUAGES_BY_CODE_PAGE.items() for language in languages}
# What else people's files come in. Among all the encodings that chardet knows, some rare one often fits by chance.
OTHER_ENCODINGS = ["big5", "cp850", "cp866", "euc-jp", "iso-8859-2", "iso-8859-5", "koi8-r", "mac-roman"]
CANDIDATES = [WESTERN, *LANGUAGES_BY_CODE_PAGE, *OTHER_ENCODINGS]
# chardet judges by the first 16 kB, where a text may have nothing but ASCII. So it gets only the telling passages.
TELLING_PASSAGE = re.compile(rb"[^\x80-\xff]{0,200}+(?:[\x80-\xff]++[^\x80-\xff]{0,200}+)++")
WINDOWS_PUNCTUATION = "…‘’“”•–—".encode(WESTERN)
# A few words fit many code pages. The language's own is believed unless another is ahead by both of these.
LEAST_SHARE_OF_CONFIDENCE = 0.9
CONFIDENCE_MARGIN = 0.005


def usual_code_page(language: str | None) -> str:
    """The code page in which Windows and Excel save this language."""
    return CODE_PAGES.get(language or "en", WESTERN)


def likelier_encoding(sample: bytes, code_page: str) -> str | None:
    """The name of an encoding that fits these bytes clearly better than the code page does, if there is one."""
    import chardet

    # Between two letters, chardet takes a dash for another code page's accent.
    if code_page == WESTERN and sample.translate(None, delete=WINDOWS_PUNCTUATION).isascii():
        return None
    passages = b"\n".join(TELLING_PASSAGE.findall(sample))
    guesses = chardet.detect_all(passages, ignore_threshold=True, include_encodings=CANDIDATES, compat_names=False)
    least_confidence = guesses[0]["confidence"] * LEAST_SHARE_OF_CONFIDENCE - CONFIDENCE_MARGIN
    credible = [guess["encoding"] or "ascii" for guess in guesses if guess["confidence"] >= least_confidence]
    # Code pages overlap, so another name may stand for the same text.
    readings = (passages.decode(encoding, errors="replace") for encoding in credible)
    return None if passages.decode(code_page, errors="replace") in readings else credible[0]
