"""A prompt in a model's chat template, the same on any day."""

from datetime import datetime
from typing import Any

TODAY = datetime(2024, 7, 26)  # the day that Llama 3.1's template has
CODES = [f"%{flag}{letter}" for flag in ("", "-") for letter in "aAbBcCdDeFgGhHIjmMpRsSTuUVwWxXyYzZ"]
# A template's only clock is the function `strftime_now`, which this macro hides. Options cannot, being plain data.
STOPPED_CLOCK = """\
{% macro strftime_now(format) %}
{% set date = namespace(text=format) %}
{% for code, value in date_codes.items() %}
{% set date.text = date.text.replace(code, value) %}
{% endfor %}
{{ date.text }}{% endmacro %}
"""


def as_chat(tokenizer: Any, message: str) -> str:
    text: str = tokenizer.apply_chat_template(
        [{"role": "user", "content": message}],
        chat_template=STOPPED_CLOCK + tokenizer.get_chat_template(),
        add_generation_prompt=True,
        tokenize=False,
        enable_thinking=False,  # Otherwise Qwen3 spends the answer's tokens on reasoning.
        date_codes={code: TODAY.strftime(code) for code in CODES},
        date_string=TODAY.strftime("%d %b %Y"),
    )
    return text
