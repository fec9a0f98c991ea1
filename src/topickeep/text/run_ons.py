"""Text that lacks stops, such as captions and transcripts, cut into pieces that a summary can choose among."""

import re
from itertools import pairwise

from topickeep.text.counting import counted_words, word_starts

STOPS = tuple(".!?…:。！？؟۔।॥։።។៕။")
AFTER_A_STOP = " \t\n\"'`“”‘’«»)]}」』"
PAUSES = tuple(",;:，、；،")

# A segment with more words than these is no sentence.
MOST_WORDS_WITHOUT_STOP = 50
MOST_WORDS_WITHOUT_PAUSES = 100
MOST_WORDS = 250
MOST_WORDS_A_PAUSE = 60  # Prose has a comma, or the like, at least this often.
LEAST_CHARACTERS_A_WORD = 4  # By this, most segments are passed without counting their words.
SHORT_SEGMENT = LEAST_CHARACTERS_A_WORD * MOST_WORDS_WITHOUT_STOP

FEWEST_LINES = 3  # Two lines without a stop may be a wrapped title.
FEWEST_WORDS_A_LINE = 3  # Some tools give each word a line.

SHORTEST_PIECE, LONGEST_PIECE = 8, 20  # words
CLAUSE_OPENING = re.compile(r"(?:and|but|so|because|now|then|okay|well)\s", re.IGNORECASE)


def split_run_ons(segments: list[str]) -> list[str]:
    """Split each segment that is no sentence at its line breaks, and what is still too long by its length."""
    if len(segments) == 1 and _is_lines_without_stops(segments[0]):
        segments = segments[0].splitlines(keepends=True)
    pieces = []
    for segment in segments:
        if len(segment) <= SHORT_SEGMENT or not _runs_on(segment):
            pieces.append(segment)
            continue
        lines = segment.splitlines(keepends=True) if _has_full_lines(segment) else [segment]
        for line in lines:
            pieces += _split_by_length(line) if _runs_on(line) else [line]
    return pieces


def _is_lines_without_stops(text: str) -> bool:
    line_count = text.strip().count("\n") + 1
    return line_count >= FEWEST_LINES and not _has_stop(text) and _has_full_lines(text)


def _has_stop(segment: str) -> bool:
    return segment.rstrip(AFTER_A_STOP).endswith(STOPS)


def _has_full_lines(segment: str) -> bool:
    return _count_words(segment) >= FEWEST_WORDS_A_LINE * len(segment.splitlines())


def _count_words(segment: str) -> int:
    return len(counted_words(segment))


def _runs_on(segment: str) -> bool:
    """Whether a segment is too long for a sentence. The more punctuation it has, the longer it may be."""
    lines = segment.strip().split("\n")
    if len(lines) > 1:
        has_stop = _has_stop(segment) and _may_be_wrapped(lines)
    else:
        has_stop = _has_stop(segment) or ". " in segment.rstrip()  # A quotation of several sentences is one segment.
    if has_stop and len(segment) <= LEAST_CHARACTERS_A_WORD * MOST_WORDS_WITHOUT_PAUSES:
        return False
    word_count = _count_words(segment)
    pause_count = sum(map(segment.count, PAUSES))
    lacks_pauses = word_count > MOST_WORDS_A_PAUSE * pause_count
    if not has_stop and (lacks_pauses or len(lines) > 1):
        return word_count > MOST_WORDS_WITHOUT_STOP
    if not has_stop or lacks_pauses:
        return word_count > MOST_WORDS_WITHOUT_PAUSES
    return word_count > MOST_WORDS


def _may_be_wrapped(lines: list[str]) -> bool:
    """Wrapping fills each line but a sentence's first and last, so that the next one's first word would not fit."""
    half_width = max(map(len, lines)) / 2
    for line, next_line in pairwise(lines[1:]):
        next_word, _, _ = next_line.strip().partition(" ")
        if len(line) + len(next_word) < half_width:
            return False
    return True


def _split_by_length(line: str) -> list[str]:
    """Each piece ends at its last pause or change of clause, if it has one, and else at the greatest length."""
    starts = list(word_starts(line))
    pieces = []
    piece_start = 0  # in characters
    first_word = 0
    while len(starts) - first_word > LONGEST_PIECE:
        earliest = first_word + SHORTEST_PIECE
        latest = min(first_word + LONGEST_PIECE, len(starts) - SHORTEST_PIECE)
        candidates = range(earliest, latest + 1)
        after_pauses = [word for word in candidates if line[starts[word - 1] : starts[word]].rstrip().endswith(PAUSES)]
        clause_openers = [word for word in candidates if CLAUSE_OPENING.match(line, starts[word])]
        first_word = max(after_pauses or clause_openers or candidates)
        pieces.append(line[piece_start : starts[first_word]])
        piece_start = starts[first_word]
    return [*pieces, line[piece_start:]]
