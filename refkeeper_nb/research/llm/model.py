"""The user's language model: an OpenAI-compatible endpoint, or a function of their own."""

from __future__ import annotations

import asyncio
import inspect
import json
import re
import time
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit

from refkeeper_nb import settings
from refkeeper_nb.errors import MissingExtraError, ModelTimeout, ServiceError, UsageError
from refkeeper_nb.services.http import loop

if TYPE_CHECKING:
    import openai

ModelFunction = Callable[[str], str | Awaitable[str]]

_OPENAI = "https://api.openai.com/v1"
_LOOPBACK = ("localhost", "127.0.0.1", "::1")
_THOUGHTS = re.compile(r"\A\s*<think>.*?(?:</think>|\Z)", re.DOTALL)


class CutShort(ServiceError):
    """The model ran out of tokens. `text` is what it had written by then."""

    def __init__(self, name: str, text: str) -> None:
        super().__init__(f"The model {name} ran out of tokens before it finished: try less text, or another model")
        self.text = text


@dataclass(frozen=True)
class _Question:
    prompt: str
    system: str
    json_schema: Mapping[str, Any] | None
    max_tokens: int | None
    timeout: float


class Model:
    """Safe to ask from several threads at once."""

    name: str
    identity: str  # tells two models of one name apart, so that one is not given the other's kept answers

    @staticmethod
    def of(choice: Model | ModelFunction | str) -> Model:
        """The model that a name or a function stands for. Nothing is sent yet."""
        if isinstance(choice, Model):
            return choice
        if isinstance(choice, str):
            return _Endpoint(choice)
        if not callable(choice):
            raise UsageError(f"A model is a name, or a function from prompt to reply, not {type(choice).__name__}")
        return _Function(choice)

    def ask(
        self,
        prompt: str,
        *,
        system: str = "",
        json_schema: Mapping[str, Any] | None = None,
        max_tokens: int | None = None,
        timeout: float = 60,
    ) -> str:
        """The whole reply, never empty, or a `ServiceError` within `timeout` seconds.

        Not every model obeys `json_schema`, so the reply still needs checking.
        """
        if json_schema:
            system = f"{system}\nReply with only a JSON object of this schema: {json.dumps(json_schema)}".strip()
        try:
            text, finished = self._reply(_Question(prompt, system, json_schema, max_tokens, timeout))
        except TimeoutError:
            raise ModelTimeout(f"The model {self.name} gave no answer in {timeout:g} s: try a faster one") from None
        text = _THOUGHTS.sub("", text).strip().encode(errors="replace").decode()
        if not finished:
            raise CutShort(self.name, text)
        if not text:
            raise ServiceError(f"The model {self.name} gave an empty answer: try again, or try another model")
        return text

    def _reply(self, question: _Question) -> tuple[str, bool]:
        """The text, and whether the model got to its end. Raises TimeoutError when time is up."""
        raise NotImplementedError


class _Function(Model):
    def __init__(self, function: ModelFunction) -> None:
        self.name = getattr(function, "__name__", type(function).__name__)
        code = getattr(function, "__code__", None)
        literals = code and [each for each in code.co_consts if isinstance(each, str | int | float)]
        self.identity = repr((self.name, code and (code.co_code, code.co_names), literals))
        self._function = function

    def _reply(self, question: _Question) -> tuple[str, bool]:
        # Python cannot stop a function that hangs. This pool's threads, unlike an executor's, are left behind at exit.
        from multiprocessing.pool import ThreadPool

        failures: list[BaseException] = []
        deadline = time.monotonic() + question.timeout
        with ThreadPool(1) as pool:
            call = pool.apply_async(self._call, [question], error_callback=failures.append)
            while not call.ready():
                if time.monotonic() > deadline:
                    raise TimeoutError
                call.wait(0.05)  # a long wait cannot be interrupted on Windows
        for error in failures:
            raise ServiceError(f"The model {self.name} raised {type(error).__name__}: {_brief(error)}") from error
        if not isinstance(reply := call.get(), str):
            raise ServiceError(f"The model {self.name} returned {type(reply).__name__}: have it return the text")
        return reply, True

    def _call(self, question: _Question) -> object:
        reply = self._function(f"{question.system}\n\n{question.prompt}".strip())
        return loop.run(asyncio.wait_for(reply, question.timeout)) if inspect.isawaitable(reply) else reply


class _Endpoint(Model):
    def __init__(self, name: str) -> None:
        self.name = name
        self._url, self._key = settings.get("OPENAI_BASE_URL") or _OPENAI, settings.get("OPENAI_API_KEY")
        self._host, self.identity = _host(self._url), f"{name} at {self._url}"
        if self._url == _OPENAI and not self._key:
            raise UsageError(f"The model {name} needs OPENAI_API_KEY, or a server's OPENAI_BASE_URL: see `config`")
        if not (self._key.isascii() and self._key.isprintable()):
            raise UsageError("OPENAI_API_KEY holds characters that no key has: enter it again with `config`")
        if find_spec("openai") is None:
            raise MissingExtraError(f"The model {name}", "model")

    def _reply(self, question: _Question) -> tuple[str, bool]:
        import openai

        try:
            # The SDK's own timeout is for each read, so a server that trickles would never meet it.
            body = loop.run(asyncio.wait_for(self._complete(question), question.timeout))
        except openai.APIStatusError as error:
            raise ServiceError(f"The model {self.name} at {self._host} {_refusal(error)}") from None
        except openai.OpenAIError:
            raise ServiceError(
                f"No model answers at {self._host}: start its server, or correct `config OPENAI_BASE_URL`"
            ) from None
        try:
            choice = json.loads(body)["choices"][0]
            text, ending = choice["message"].get("content") or "", choice.get("finish_reason")
            if isinstance(text, list):
                text = "".join(part.get("text", "") for part in text)
            return text.strip(), ending != "length"
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
            raise ServiceError(f"{self._host} sent no chat completion: check OPENAI_BASE_URL and its /v1") from None

    async def _complete(self, question: _Question) -> bytes:
        import openai

        # Neither a proxy nor a redirect may carry off what was meant for a model on this machine.
        http = openai.DefaultAsyncHttpxClient(trust_env=self._host not in _LOOPBACK, follow_redirects=False)
        client = openai.AsyncOpenAI(
            base_url=self._url, api_key=self._key or "none", timeout=None, max_retries=0, http_client=http
        )
        request = self._request(question)
        async with client:
            while True:
                try:
                    return bytes((await client.chat.completions.with_raw_response.create(**request)).content)
                except (openai.BadRequestError, openai.UnprocessableEntityError) as error:
                    if not _adapt(request, error.message):
                        raise

    def _request(self, question: _Question) -> dict[str, Any]:
        roles = {"system": question.system, "user": question.prompt}
        request: dict[str, Any] = {
            "model": self.name,
            "messages": [{"role": role, "content": text} for role, text in roles.items() if text],
        }
        if question.max_tokens:
            request["max_tokens"] = question.max_tokens
        if question.json_schema:
            shape = {"name": "reply", "schema": question.json_schema}
            request["response_format"] = {"type": "json_schema", "json_schema": shape}
        return request


def _adapt(request: dict[str, Any], complaint: str) -> bool:
    """Take out an option that the server has refused by name, and say whether there was one."""
    if "max_tokens" in request and "max_completion_tokens" in complaint:
        request["max_completion_tokens"] = request.pop("max_tokens")
        return True
    return bool(re.search("response_format|json_schema", complaint) and request.pop("response_format", None))


def _host(url: str) -> str:
    try:
        parts = urlsplit(url)
        if parts.scheme in ("http", "https") and parts.hostname and parts.port != 0 and url.isprintable():
            return parts.hostname
    except ValueError:
        pass
    raise UsageError("OPENAI_BASE_URL is not an address: give one like http://localhost:11434/v1")


def _refusal(error: openai.APIStatusError) -> str:
    status = error.status_code
    if status in (401, 403):  # the server's own words may quote part of the key
        return f"refused the key (HTTP {status}): check OPENAI_API_KEY"
    said = error.body.get("message") if isinstance(error.body, dict) else ""
    remedy = "check the model's name and OPENAI_BASE_URL" if status < 400 or status == 404 else ""
    remedy = remedy or ("try again later" if status == 429 or status >= 500 else "try less text, or another model")
    return f"answered HTTP {status}" + (f" ({_brief(said)})" if said else "") + f": {remedy}"


def _brief(words: object) -> str:
    return " ".join(settings.redact(str(words)).split())[:200].rstrip(".")
