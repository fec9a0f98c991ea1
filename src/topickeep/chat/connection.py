"""One request to a chat server, and what kind of fault it met. Nothing else sees the key."""

import ipaddress
import math
import os
import re
import time
from collections.abc import Mapping
from email.utils import parsedate_to_datetime
from typing import Any
from urllib.parse import urlsplit

import openai

from topickeep.chat.answers import Answer
from topickeep.chat.settings import ChatSettings
from topickeep.core.errors import InputError

BUSY = {408, 409, 429}  # and 500 or more
ABOUT_ONE_REQUEST = {400, 413, 422}
FILTERED = {"content_filter", "content_policy_violation", "invalid_prompt"}  # codes of errors that are refusals
SECONDS_TO_CONNECT = 20
LONGEST_QUOTATION = 300
SHORTEST_KEY = 12  # A shorter one is a stand-in such as "none", which an answer may hold by chance.


class Rejected(InputError):
    """The server will not take this request, though it may take others."""


class Passing(InputError):
    """A fault that may be gone at the next try."""

    def __init__(self, message: str, retry_after: float | None = None, reached: bool = True) -> None:
        super().__init__(message)
        self.retry_after = retry_after  # seconds
        self.reached = reached  # whether a chat server seems to be at that address


class Connection:
    def __init__(self, url: str, settings: ChatSettings) -> None:
        self.url = url
        self.settings = settings
        self._key = _read_key(settings.key_variable)
        self._headers = _only_our_credentials(self._key)
        self._client = openai.OpenAI(
            base_url=url,
            api_key=self._key or "none",  # Given nothing, the library would take OPENAI_API_KEY to any address.
            timeout=openai.Timeout(settings.timeout, connect=min(settings.timeout, SECONDS_TO_CONNECT)),
            # Its own retries hold back only the one request, cannot be interrupted, and give up on a long Retry-After.
            max_retries=0,
            http_client=openai.DefaultHttpxClient(follow_redirects=False, trust_env=not _is_this_machine(url)),
        )

    def close(self) -> None:
        self._client.close()

    def send(self, model: str, prompt: str) -> Answer:
        """No error of the library's is passed on, since it holds the request's headers."""
        try:
            response = self._client.chat.completions.with_raw_response.create(
                model=model,
                messages=[{"role": "user", "content": prompt}],
                extra_body=self.settings.parameters(),
                extra_headers=self._headers,
            )
        except openai.APIStatusError as error:
            if str(error.code) in FILTERED:
                return Answer("", declined=True)
            raise self._fault(error) from None
        except openai.APITimeoutError:
            raise Passing(f"{self.url} did not answer in time. `timeout` is {self.settings.timeout:g} s.") from None
        except openai.APIConnectionError as error:
            cause = self._quoted(error.__cause__ or error)
            raise Passing(f"the connection to {self.url} failed: {cause}", reached=False) from None
        try:
            answer = _answer(response.http_response.json())
        except (ValueError, LookupError, TypeError, AttributeError):
            raise Passing(
                f"{self.url} gave no chat answer, but: {self._quoted(response.text)}", reached=False
            ) from None
        is_stand_in = len(self._key) < SHORTEST_KEY
        return answer if is_stand_in else answer._replace(content=self._without_key(answer.content))

    def _fault(self, error: openai.APIStatusError) -> InputError:
        status = error.status_code
        if status == 401:  # Its text is left out, since servers quote parts of a wrong key.
            if variable := self.settings.key_variable:
                return InputError(f"{self.url} did not accept the key in {variable} (401).")
            return InputError(f"{self.url} wants a key (401). Name its environment variable as `key_variable`.")
        explanation = error.body.get("message", error.body) if isinstance(error.body, dict) else error.body
        message = f"{self.url} answered {status}: {self._quoted(explanation)}"
        if status in ABOUT_ONE_REQUEST:
            return Rejected(message)
        if (status in BUSY or status >= 500) and error.code != "insufficient_quota":
            return Passing(message, _seconds_asked(error.response.headers))
        if status == 404 or status < 400:
            return InputError(f"{message} Check `model`, and `url`, which usually ends in /v1.")
        return InputError(message)

    def _quoted(self, said: object) -> str:
        line = " ".join(self._without_key(str(said or "no reason given")).split())
        return f"{line[:LONGEST_QUOTATION].rstrip('.')}."

    def _without_key(self, text: str) -> str:
        escaped_or_not = r"\\*".join(map(re.escape, self._key))  # JSON may write / as \/.
        return re.sub(escaped_or_not, "[key]", text) if self._key else text


def _read_key(variable: str | None) -> str:
    if variable is None:
        return ""
    key = os.getenv(variable, "").strip()
    if not key:
        raise InputError(f"key_variable: the environment variable {variable} is not set.")
    if not (key.isascii() and key.isprintable()):
        raise InputError(f"key_variable: {variable} holds a line break or another character that no key has.")
    return key


def _only_our_credentials(key: str) -> dict[str, Any]:
    """The library adds headers from the environment, which the user meant for OpenAI and not for any address."""
    custom_lines = os.getenv("OPENAI_CUSTOM_HEADERS", "").splitlines()
    ambient = ["OpenAI-Organization", "OpenAI-Project", *(line.partition(":")[0].strip() for line in custom_lines)]
    omitted = {name: openai.omit for name in ambient if name.lower() != "authorization"}
    return omitted | {"Authorization": f"Bearer {key}" if key else openai.omit}


def _is_this_machine(url: str) -> bool:
    """Clusters often set a proxy, which would get the texts and could not reach the server."""
    host = urlsplit(url).hostname or ""
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def _answer(body: dict[str, Any]) -> Answer:
    choice = body["choices"][0]
    message, ending = choice["message"], choice.get("finish_reason")
    if ending in {"error", "abort"}:
        raise ValueError("the server broke off")
    content = message.get("content") or ""
    if not isinstance(content, str):  # a list of parts, of which some are reasoning
        content = "".join(part["text"] for part in content if part["type"] == "text")
    usage = body.get("usage") or {}
    return Answer(
        content,
        cut_short=ending == "length",
        declined=ending == "content_filter" or bool(message.get("refusal")),
        input_tokens=usage.get("prompt_tokens"),
        output_tokens=usage.get("completion_tokens"),
    )


def _seconds_asked(headers: Mapping[str, str]) -> float | None:
    """Retry-After holds seconds or a date (RFC 9110, 10.2.3)."""
    asked = headers.get("retry-after", "")
    try:
        seconds = float(asked)
    except ValueError:
        try:
            seconds = parsedate_to_datetime(asked).timestamp() - time.time()
        except ValueError:
            return None
    return max(seconds, 0) if math.isfinite(seconds) else None
