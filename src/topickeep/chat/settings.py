"""The options of a plug-in that talks to a chat server."""

import re
from typing import Annotated, ClassVar
from urllib.parse import urlsplit

from pydantic import AfterValidator, Field, JsonValue, NonNegativeFloat, NonNegativeInt, PositiveFloat, PositiveInt

from topickeep.core.errors import InputError
from topickeep.core.plugins import Options

VARIABLE_NAME = re.compile(r"[A-Z_][A-Z0-9_]*")
OUR_PARAMETERS = {"model", "messages", "stream", "n"}


# These raise our own error, since the usual one would quote the value, and the value may be a key.
def _address(url: str) -> str:
    try:
        parts = urlsplit(url)
        is_address = parts.scheme in {"http", "https"} and parts.hostname and parts.port != 0
    except ValueError:
        is_address = False
    if not is_address:
        raise InputError("url: give the server's whole address, such as http://localhost:8000/v1.")
    if "@" in parts.netloc or parts.query or parts.fragment:
        raise InputError("url: it is stored and reported, so it must hold no password or query. Use `key_variable`.")
    return url.rstrip("/").removesuffix("/chat/completions")


def _variable(name: str) -> str:
    if not VARIABLE_NAME.fullmatch(name):
        raise InputError("key_variable: give the name of an environment variable, in capitals, and not the key itself.")
    return name


def _further_parameters(extra: dict[str, JsonValue]) -> dict[str, JsonValue]:
    if taken := sorted(OUR_PARAMETERS & extra.keys()):
        raise InputError(f"extra: '{taken[0]}' cannot be set here.")
    return extra


Address = Annotated[str, AfterValidator(_address)]


class ChatSettings(Options):
    """A plug-in adds `url` and `model`."""

    key_variable: Annotated[str, AfterValidator(_variable)] | None = Field(
        None, description="The environment variable that holds the server's key. Without it, no key is sent."
    )
    input_tokens: PositiveInt | None = Field(
        None, description="The prompt's budget, shared among the documents. For a server, tokens are estimated."
    )
    output_tokens: PositiveInt | None = Field(
        None, description="The longest answer, with its reasoning. By default, the server's own limit."
    )
    temperature: NonNegativeFloat | None = Field(0.0, description="null leaves it to the server.")
    seed: int | None = Field(None, description="The server's seed for sampling.")
    extra: Annotated[dict[str, JsonValue], AfterValidator(_further_parameters)] = Field(
        {}, description="Further parameters of each request, such as `reasoning_effort`."
    )
    skip_rejected: bool = Field(
        False, description="Go on without a request that the server rejects, such as one that is too long."
    )
    concurrency: PositiveInt = Field(8, le=512, description="Requests in progress at once.")
    timeout: PositiveFloat = Field(600, description="Seconds to wait for one answer.")
    retries: NonNegativeInt = Field(8, description="Further tries of a request while the server is busy or failing.")

    unkeyed: ClassVar[tuple[str, ...]] = ("key_variable", "concurrency", "timeout", "retries")

    def parameters(self) -> dict[str, JsonValue]:
        """What each request holds besides the model and the prompt."""
        named = {"temperature": self.temperature, "seed": self.seed, "max_tokens": self.output_tokens}
        parameters = {name: value for name, value in (named | self.extra).items() if value is not None}
        return dict(sorted(parameters.items()))
