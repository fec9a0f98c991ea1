"""Find a chat model's answer among its prompt, its reasoning and the turns that it ran on into."""

import re
from collections import Counter

# The marks of ChatML, Llama, Gemma, Mistral, Phi, DeepSeek, Command R and OpenAI's harmony.
PADDING = re.compile(r"(?:\s|</?s>|<pad>|<bos>|<[|｜](?:endoftext|(?:begin|end)_of_text|begin▁of▁sentence)[|｜]>)*+")
ROLE_FOLLOWS = r"(?:<\|(?:im_start|start_header_id|start|header_start)\|>|<start_of_turn>) ?"
PROMPT_OPENING = re.compile(
    rf"{ROLE_FOLLOWS}(?:system|developer|user|human)|<[|｜](?:system|user|User|USER_TOKEN)[|｜]>|\[INST\]"
)
ANSWER_OPENING = re.compile(
    rf"{ROLE_FOLLOWS}(?:assistant|model)(?:<\|(?:end_header_id|header_end)\|>)?"
    r"|<[|｜](?:assistant|Assistant|CHATBOT_TOKEN)[|｜]>|\[/INST\]"
)
TURN_END = re.compile(
    r"<[|｜](?i:im_end|eot|eot_id|eom_id|end|return|endoftext|end[_▁]of[_▁](?:text|turn|turn_token|sentence))[|｜]>"
    rf"|<end_of_turn>|{ROLE_FOLLOWS}|{PROMPT_OPENING.pattern}|{ANSWER_OPENING.pattern}"
)
OTHER_MARK = re.compile(r"<[|｜][\w▁]{1,40}[|｜]>|</?(?:answer|summary)>")

# A decoder that skips special tokens leaves only the names of harmony's channels: "analysisWe must…assistantfinal".
ANALYSIS_CHANNEL = re.compile(r"\s*(?:<\|channel\|>analysis|analysis(?=[A-Z][a-z ]))")
FINAL_CHANNEL = re.compile(r"<\|channel\|>final(?: ?<\|message\|>)?|assistantfinal")

REASONING_TAG = re.compile(
    r"<(?P<closes>/)?(?i:(?:seed:)?think|thinking|thought|reasoning|scratchpad)>"
    r"|\[(?P<closes_bracket>/)?THINK\]"
    r"|<\|(?:begin|(?P<closes_bar>end))_of_thought\|>"
)
WORD_BEFORE = re.compile(r"(?<=\w )")
WORD_AFTER = re.compile(r" [a-z]")

REASONING = "reasoning block"


def answer_of(text: str, removed: Counter[str]) -> str:
    """The model's first answer alone. It is empty if the model never finished reasoning."""
    if "<" in text or "[" in text:
        text = _without_prompt(text, removed)
    text = _final_channel(text, removed)
    if "<" in text or "[" in text:
        text = _first_turn(text, removed)
        text = _without_reasoning(text, removed)
        text, marks = OTHER_MARK.subn(" ", text)
        removed["chat mark"] += marks
    return text


def _without_prompt(text: str, removed: Counter[str]) -> str:
    """What follows the mark that opens the answer, in a text that opens with that mark or repeats the prompt."""
    padding = PADDING.match(text)
    assert padding, "the pattern matches an empty text too"
    start = padding.end()
    if PROMPT_OPENING.match(text, start) and (opening := ANSWER_OPENING.search(text, start)):
        removed["repeated prompt"] += 1
        return text[opening.end() :]
    if opening := ANSWER_OPENING.match(text, start):
        removed["chat mark"] += 1
        return text[opening.end() :]

    # Some tokenizers pad on the left with their end mark, which then ends nothing.
    padding_text, marks = OTHER_MARK.subn("", padding[0])
    removed["chat mark"] += marks
    return padding_text + text[start:]


def _final_channel(text: str, removed: Counter[str]) -> str:
    opens_with_analysis = ANALYSIS_CHANNEL.match(text)
    final = FINAL_CHANNEL.search(text) if "<" in text or "assistantfinal" in text else None
    if not final and not opens_with_analysis:
        return text
    has_reasoning = final is None or final.start() > 0
    removed[REASONING if has_reasoning else "chat mark"] += 1
    return text[final.end() :] if final else ""


def _first_turn(text: str, removed: Counter[str]) -> str:
    end = TURN_END.search(text)
    if end is None:
        return text
    removed["chat end mark"] += 1
    return text[: end.start()]


def _without_reasoning(text: str, removed: Counter[str]) -> str:
    kept: list[str] = []
    position = 0
    is_reasoning = False
    for tag in REASONING_TAG.finditer(text):
        closes = tag.lastgroup is not None
        if is_reasoning:
            is_reasoning = not closes
        elif _is_only_mentioned(tag):
            kept.append(text[position : tag.start()] + " ")
            removed["chat mark"] += 1
        elif closes:  # The opening tag was part of the prompt, so everything so far was reasoning.
            kept.clear()
            removed[REASONING] += 1
        else:
            kept.append(text[position : tag.start()] + "\n")
            removed[REASONING] += 1
            is_reasoning = True
        position = tag.end()
    if not is_reasoning:
        kept.append(text[position:])
    return "".join(kept)


def _is_only_mentioned(tag: re.Match[str]) -> bool:
    """Whether a tag stands inside a sentence, as in a story about models that "write between <think> tags"."""
    return bool(WORD_BEFORE.match(tag.string, tag.start()) and WORD_AFTER.match(tag.string, tag.end()))
