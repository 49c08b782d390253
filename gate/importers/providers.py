"""A config's providers, and gate's settings for those that are models."""

import re
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import urlsplit

from gate.errors import SetupError, Where
from gate.importers.config import DATA_SUFFIXES, Config, is_file, listed
from gate.importers.findings import expect
from gate.importers.nunjucks import is_template, js_text, texts_in, with_variables
from gate.suite.values import as_json
from gate.text import dig, quote

# Each one's address in OpenAI's format, and the variable that promptfoo reads its key from.
_VENDORS = {
    "openai": (None, "OPENAI_API_KEY"),
    "anthropic": (None, "ANTHROPIC_API_KEY"),
    "azure": (None, "AZURE_API_KEY"),
    "google": ("https://generativelanguage.googleapis.com/v1beta/openai/", "GOOGLE_API_KEY"),
    "openrouter": ("https://openrouter.ai/api/v1", "OPENROUTER_API_KEY"),
    "groq": ("https://api.groq.com/openai/v1", "GROQ_API_KEY"),
    "mistral": ("https://api.mistral.ai/v1", "MISTRAL_API_KEY"),
    "deepseek": ("https://api.deepseek.com/v1", "DEEPSEEK_API_KEY"),
    "xai": ("https://api.x.ai/v1", "XAI_API_KEY"),
    "togetherai": ("https://api.together.xyz/v1", "TOGETHER_API_KEY"),
    "fireworks": ("https://api.fireworks.ai/inference/v1", "FIREWORKS_API_KEY"),
    "cerebras": ("https://api.cerebras.ai/v1", "CEREBRAS_API_KEY"),
    "perplexity": ("https://api.perplexity.ai", "PERPLEXITY_API_KEY"),
    "github": ("https://models.github.ai/inference", "GITHUB_TOKEN"),
    "litellm": ("http://localhost:4000", "LITELLM_API_KEY"),
    "ollama": ("http://localhost:11434/v1", None),
}
_MODEL = re.compile(r"(\w+?)(?:(?<=azure)openai)?(?::(chat|messages|responses|completion))?(?::(.+))?")
_OTHER_KINDS = re.compile(r"(embeddings?|assistant|image|realtime|moderation|agents|live|codex[\w-]*)(:|$)")
_PARAMS = {
    *("temperature", "max_tokens", "max_completion_tokens", "max_output_tokens", "top_p", "top_k", "seed"),
    *("stop", "stop_sequences", "frequency_penalty", "presence_penalty", "response_format", "tools"),
    *("tool_choice", "parallel_tool_calls", "functions", "function_call", "reasoning_effort", "reasoning"),
    *("thinking", "verbosity", "instructions", "service_tier", "user", "metadata", "store", "provider"),
}
_OTHER_NAMES = {"maxOutputTokens": "max_tokens", "num_predict": "max_tokens", "topP": "top_p"}
_OTHER_NAMES |= {"stopSequences": "stop"}
_NO_EFFECT = {"showThinking", "apiKeyRequired", "maxRetries", "cost", "apiVersion", "stream", "keep_alive"}
_NO_EFFECT |= {"timeout", "timeoutMs", "max_retries", "maxTokens", "model", "cache"}
_REASONS = re.compile(r"(^|/)(o\d|gpt-[5-9]|codex)")  # these refuse `max_tokens` and `temperature`
_TAKES_TEMPERATURE = re.compile(r"claude-(\d|(haiku|sonnet|opus)-4(-[0-6])?(-\d{8}|-latest)?$)")


@dataclass(kw_only=True)
class Provider:
    id: str
    where: Where
    label: str = ""
    settings: dict[str, Any] = field(default_factory=dict)  # promptfoo's `config`
    transform: Any = None
    prompts: Any = None
    delay: Any = None

    @property
    def is_http(self) -> bool:
        return self.id in ("http", "https") or self.id.startswith(("http:", "https:", "{{"))

    @property
    def is_code(self) -> bool:
        return bool(re.fullmatch(r"(?!exec:|https?:).*\.([cm]?[jt]s|py)(:[\w.]+)?", self.id))


def read_providers(config: Config) -> list[Provider]:
    key, found = "providers" if "providers" in config.keys else "targets", []
    for item, where in listed(config.keys[key], config.at(key)):
        with config.findings.attempt(where, "this provider"):
            found += [read_provider(config, one, where) for one, _ in listed(_loaded(config, item), where)]
    return found


def _loaded(config: Config, written: Any) -> Any:
    is_data = is_file(written) and written.endswith(DATA_SUFFIXES)
    return config.data(config.find(written)) if is_data else written


def read_provider(config: Config, written: Any, where: Where) -> Provider:
    written = as_json(_loaded(config, written))
    entry = {"id": written} if isinstance(written, str) else expect(written, dict, "provider")
    if "id" not in entry and len(entry) == 1:  # the id is the key of its options
        ((name, options),) = entry.items()
        entry = expect(options, dict, name) | {"id": name}
    if entry.get("env"):
        config.findings.leave(where, "a provider's `env`. Set these variables where gate runs.")
    known = {"id", "label", "config", "transform", "prompts", "delay", "env"}
    config.findings.ignored(entry.keys() - known, "a provider")
    return Provider(
        id=expect(entry.get("id"), str, "id"),
        where=where,
        label=js_text(entry.get("label")),
        settings=expect(entry.get("config"), dict, "config"),
        transform=entry.get("transform"),
        prompts=entry.get("prompts"),
        delay=entry.get("delay"),
    )


def model_of(config: Config, provider: Provider, is_judge: bool = False) -> dict[str, Any]:
    """The keys of a judge or a `model` task."""
    found = _MODEL.fullmatch(provider.id)
    settings = config.with_files(provider.settings)
    name = found and (found[3] or settings.pop("model", None))
    if not found or found[1] not in _VENDORS or not name or _OTHER_KINDS.match(name):
        fix = "Name a model as `judge`." if is_judge else "Write the suite's `task` by hand."
        raise SetupError(f"gate has no counterpart of {quote(provider.id)}", fix)
    vendor, api = found[1], "responses" if found[2] == "responses" else None
    spec: dict[str, Any] = {"model": with_variables(name, config)}
    spec["api"] = "anthropic" if vendor == "anthropic" else api
    spec |= _address(config, vendor, settings)
    spec["params"] = _params(config, provider, settings)
    if vendor != "ollama" and not is_judge and not settings.get("omitDefaults"):
        spec["params"] = _implicit(vendor, name, spec["params"]) | spec["params"]
    if vendor == "anthropic" and isinstance(tools := spec["params"].get("tools"), list):
        spec["params"]["tools"] = [_for_anthropic(tool) for tool in tools]
    if api == "responses":
        spec["params"] = _for_responses(spec["params"])
    if any(map(is_template, texts_in(spec))):
        raise SetupError("its `config` holds a template", "gate sends the same settings for each case.")
    return {key: value for key, value in spec.items() if value}


def _address(config: Config, vendor: str, settings: dict[str, Any]) -> dict[str, Any]:
    """Takes the keys that it uses out of `settings`."""
    url, variable = _VENDORS[vendor]
    host, given = settings.pop("apiHost", None), settings.pop("apiBaseUrl", None)
    given = f"https://{host}{'/v1' if vendor == 'openai' else ''}" if host else given
    given = given or dig(config.keys, "env", f"{vendor.upper()}_BASE_URL")
    if vendor == "azure":
        given = given or "https://{{ env.AZURE_API_HOST }}"
    if given:
        path = {"azure": "/openai/v1", "ollama": "/v1", "google": "/v1beta/openai"}.get(vendor, "")
        url = with_variables(js_text(given), config).rstrip("/").removesuffix(path) + path
    written = expect(settings.pop("headers", None), dict, "headers")
    headers = {name: with_variables(js_text(value), config) for name, value in written.items()}
    if organization := settings.pop("organization", None):
        headers["OpenAI-Organization"] = with_variables(js_text(organization), config)
    variable, key = settings.pop("apiKeyEnvar", variable), js_text(settings.pop("apiKey", None))
    if named := re.fullmatch(r"\{\{\s*env\.(\w+).*\}\}|\$\{?(\w+)\}?", key):
        variable = named[1] or named[2]
    elif key and urlsplit(url or "").hostname in ("localhost", "127.0.0.1"):
        variable = None
        headers |= {"x-api-key": key} if vendor == "anthropic" else {"Authorization": f"Bearer {key}"}
    elif key:
        config.findings.note(f"The config's `apiKey` was not copied. Put it in {variable}.")
    elif settings.get("apiKeyRequired") is False:
        variable = None
    is_default = url is None and variable == _VENDORS[vendor][1]
    return {"base_url": url, "api_key_env": None if is_default else variable, "headers": headers}


def _params(config: Config, provider: Provider, settings: dict[str, Any]) -> dict[str, Any]:
    params = {}
    for key, value in (settings | expect(settings.get("generationConfig"), dict, "generationConfig")).items():
        if _OTHER_NAMES.get(key, key) in _PARAMS:
            params[_OTHER_NAMES.get(key, key)] = value
        elif (key, value) in (("responseMimeType", "application/json"), ("format", "json")):
            params["response_format"] = {"type": "json_object"}
        elif key in ("passthrough", "extra_body"):
            params |= expect(value, dict, key)
        elif key in _NO_EFFECT:
            config.findings.ignored([key], "a provider")
        elif key not in ("generationConfig", "omitDefaults"):
            fix = "If the model's API takes it, add it to `params`."
            config.findings.leave(provider.where, f"{quote(key)} of {quote(provider.id)}. {fix}")
    if _REASONS.search(provider.id.rpartition(":")[2]):
        config.findings.ignored(params.keys() & {"max_tokens", "temperature"}, "a reasoning model")
        params = {key: value for key, value in params.items() if key not in ("max_tokens", "temperature")}
    return params


def _implicit(vendor: str, name: str, params: dict[str, Any]) -> dict[str, Any]:
    """What promptfoo sends when the config does not say."""
    if vendor == "google" or _REASONS.search(name):
        return {}
    if vendor == "anthropic" and "thinking" in params:
        return {}
    if vendor == "anthropic" and not _TAKES_TEMPERATURE.match(name):
        return {"max_tokens": 1024}
    return {"temperature": 0} if "max_completion_tokens" in params else {"temperature": 0, "max_tokens": 1024}


def _for_anthropic(tool: Any) -> Any:
    """promptfoo accepts a tool in OpenAI's form for any model."""
    if not (function := dig(tool, "function", kind=dict)):
        return tool
    return {"input_schema" if key == "parameters" else key: value for key, value in function.items()}


def _for_responses(params: dict[str, Any]) -> dict[str, Any]:
    for name in ("max_completion_tokens", "max_tokens"):
        if name in params:
            params.setdefault("max_output_tokens", params.pop(name))
    if "reasoning_effort" in params:
        params["reasoning"] = {"effort": params.pop("reasoning_effort")}
    if "verbosity" in params:
        params["text"] = {"verbosity": params.pop("verbosity")}
    if isinstance(form := params.pop("response_format", None), dict):
        schema = form.pop("json_schema", {})
        params.setdefault("text", {})["format"] = form | schema
    return params
