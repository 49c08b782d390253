"""The options of a model, as a judge or as a task."""

from typing import Any, ClassVar, Literal

from pydantic import Field, field_validator

from gate.errors import SetupError
from gate.suite.types import Concurrency, Dollars, Name, Seconds, Strict, Text
from gate.suite.variables import expand

Api = Literal["chat", "responses", "anthropic"]  # each is a module in gate.providers.formats


class Price(Strict):
    """US dollars per million tokens."""

    input: Dollars = Field(description="Per million prompt tokens.")
    output: Dollars = Field(description="Per million completion tokens.")


class ModelSpec(Strict):
    """A model behind an API. As a judge, `local` names the built-in one."""

    initial_limit: ClassVar[int] = 96  # calls at once, until the replies show what the provider allows

    model: Name = Field(description="The model's name at its endpoint. `${NAME}` is an environment variable.")
    api: Api | None = Field(default=None, description="The wire format: chat, responses or anthropic.")
    base_url: Name | None = Field(default=None, description="The endpoint, if it is not OPENAI_BASE_URL.")
    api_key_env: str | None = Field(
        default=None, pattern=r"^[A-Za-z_]\w*$", description="The name of the key's variable, not the key."
    )
    headers: dict[str, Text] = Field(default={}, description="`${NAME}` is an environment variable.")
    timeout: Seconds | None = Field(default=None, description="Seconds that one call may take.")
    concurrency: Concurrency | None = Field(default=None, description="Calls at once; adaptive if unset.")
    params: dict[str, Any] = Field(default={}, description="Extra request fields, such as `temperature`.")
    price: Price | None = Field(default=None, description="{input, output}: US dollars per million tokens.")

    @field_validator("model")
    @classmethod
    def _expand_name(cls, name: str) -> str:
        """An unset variable is reported only if the model is used: `--judge` may replace it."""
        try:
            return expand(name, "`model`")
        except SetupError:
            return name

    @property
    def is_local(self) -> bool:
        return self.model == "local" and self.base_url is None
