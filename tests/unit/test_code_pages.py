"""Text that is not UTF-8 is read right, or refused with the option that would help."""

import random

import pytest

from topickeep.core.errors import InputError
from topickeep.io.files import decoding
from topickeep.io.files.decoding import decode, decoding_as, read_lines

RUSSIAN = "Ночью ветер повалил старые деревья, и утром дорогу закрыли."
TURKISH = "Gece çıkan fırtına yaşlı ağaçları devirdi ve yol kapatıldı."
CHINESE = "夜里的大风吹倒了许多老树，早上道路已经封闭。"
TEXTS = [
    ("ru", "cp1251", RUSSIAN),
    ("tr", "cp1254", TURKISH),
    ("zh", "gbk", CHINESE),
    ("pl", "cp1250", "Nocą wiatr powalił stare drzewa, więc drogę zamknięto."),
    ("el", "cp1253", "Τη νύχτα ο άνεμος έριξε τα παλιά δέντρα."),
    ("ja", "cp932", "夜の強い風で古い木が倒れ、道路は通行止めになった。"),
    ("ko", "cp949", "밤사이 강한 바람에 나무가 쓰러져 도로가 통제되었다."),
]
NAMES_THE_OPTION = r"`encoding` \(--encoding\)"


def decoded(content, encoding=None, language=None):
    with decoding_as(encoding, language):
        return decode(content, "a.txt")


@pytest.mark.parametrize("times", [1, 3001])
@pytest.mark.parametrize(("language", "encoding", "sentence"), TEXTS)
def test_a_code_page_needs_its_language_or_its_name(language, encoding, sentence, times):
    for opening in "id,documents\n1,", "id,documents\n12,":  # The sample may end inside a character.
        text = opening + sentence * times
        content = text.encode(encoding)
        assert decoded(content, language=language) == text
        assert decoded(content, encoding=encoding) == text
        for wrong_language in None, "en":
            with pytest.raises(InputError, match=f"a.txt, line 2: .*{NAMES_THE_OPTION}"):
                decoded(content, language=wrong_language)


@pytest.mark.parametrize(
    ("language", "encoding", "text"),
    [
        ("ru", "koi8-r", RUSSIAN),
        ("ru", "cp866", RUSSIAN),
        ("zh", "big5", "夜裡的大風吹倒了許多老樹，早上道路已經封閉。"),
    ],
)
def test_another_code_page_than_the_languages_own_must_be_named(language, encoding, text):
    with pytest.raises(InputError, match=f"more like {encoding}.*{NAMES_THE_OPTION}"):
        decoded(text.encode(encoding), language=language)
    assert decoded(text.encode(encoding), encoding, language) == text


@pytest.mark.parametrize(
    "text",
    [
        "The coat—really a jacket—was blue.",
        "It’s £5 for a naïve café in São Paulo.",
        "À côté, l'été a déjà commencé.",
        "Die Wand ist „weiß“.",
        "José",
    ],
)
def test_windows_1252_needs_no_option(text):
    assert decoded(text.encode("cp1252")) == text


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32"])
def test_a_stated_encoding_leaves_unicode_alone(encoding):
    assert decoded(RUSSIAN.encode(encoding), "cp1251") == RUSSIAN


def test_utf_16_without_its_mark_must_be_named():
    content = RUSSIAN.encode("utf-16-le")
    with pytest.raises(InputError, match=NAMES_THE_OPTION):
        decoded(content)
    assert decoded(content, "utf-16-le") == RUSSIAN
    with pytest.raises(InputError, match="is not whole UTF-16"):
        decoded(content[:-1], "utf-16")


@pytest.mark.parametrize("block", [5, 2**22])
def test_a_code_page_is_found_after_much_ascii(tmp_path, monkeypatch, block):
    monkeypatch.setattr(decoding, "BLOCK", block)
    path = tmp_path / "a.txt"
    path.write_bytes(("Plain words.\n" * 6000 + RUSSIAN).encode("cp1251"))
    with decoding_as(None, "ru"):
        assert list(read_lines(path))[-1] == RUSSIAN
    with pytest.raises(InputError, match=f"line 6001: .*{NAMES_THE_OPTION}"):
        list(read_lines(path))


@pytest.mark.parametrize(
    ("encoding", "language", "sentence"),
    [(None, None, "A café."), (None, "tr", TURKISH), ("cp1251", "ru", RUSSIAN), (None, "zh", CHINESE)],
)
def test_one_damaged_byte_in_utf_8_is_refused_with_its_line(encoding, language, sentence):
    generator = random.Random(0)
    for _ in range(50):
        lines = [bytearray(sentence.encode()) for _ in range(5)]
        damaged = generator.randrange(5)
        lines[damaged].insert(generator.randrange(len(lines[damaged])), generator.randrange(128, 256))
        with pytest.raises(InputError, match=f"line {damaged + 1}: has bytes that are not UTF-8"):
            decoded(b"\n".join(lines), encoding, language)


def test_damage_is_found_long_before_the_first_accent():
    content = b"Fine.\nIt\x92s damaged.\n" + b"Plain words.\n" * 10_000 + "A café.".encode()
    with pytest.raises(InputError, match="line 2: has bytes that are not UTF-8"):
        decoded(content)


@pytest.mark.parametrize("name", ["cyrilic", "base64"])
def test_an_unknown_encoding_is_refused(name):
    with pytest.raises(InputError, match=f"encoding: '{name}' is unknown"):
        decoded(b"", name)
