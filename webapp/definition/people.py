"""What a study asks of its participants, and how it recruits them."""

from contextlib import suppress
from typing import Annotated, Literal, Self
from urllib.parse import urlsplit

from pydantic import AfterValidator, Field, field_validator, model_validator

from webapp.definition.parts import Name, Part, Text, remedy

Outcome = Literal[
    "completed",
    "no_consent",
    "failed_attention",
    "incompatible_device",
    "screened_out",
    "turned_away",
]
Pointer = Literal["mouse", "touch", "pen"]


def _web_address(address: str) -> str:
    with suppress(ValueError):
        parts = urlsplit(address)
        if parts.scheme in ("http", "https") and parts.hostname:
            return address
    raise ValueError("give a whole address that starts with https://")


Address = Annotated[Text, Field(max_length=2_000), AfterValidator(_web_address)]
Parameter = Annotated[
    str,
    Field(pattern=r"^[A-Za-z][\w-]{0,39}$"),
    remedy("use up to 40 letters, digits, hyphens and underscores, starting with a letter"),
]


class Device(Part):
    pointers: list[Pointer] = Field(["mouse", "touch", "pen"], min_length=1, max_length=3)
    """The input devices that may take part."""
    min_width: int = Field(0, ge=0, le=4_000)
    """The narrowest window, in CSS pixels."""
    min_height: int = Field(0, ge=0, le=4_000)
    """The lowest window, in CSS pixels."""
    calibrate_mm: float | None = Field(None, ge=30, le=600)
    """Have participants match a bank card, then show the field's longer side at this size."""


class Attention(Part):
    checks: int = Field(0, ge=0, le=20)
    """How many patterns with an obvious grouping to spread among the trials."""
    allowed_failures: int = Field(1, ge=0, le=20)
    """Failing more gives the `failed_attention` ending, if the study has one."""


class Ending(Part):
    code: Name | None = None
    """The code that participants are shown. With Prolific it also makes the redirect."""
    redirect: Address | None = None
    """Where to send them. `{participant_id}` and `{code}` are filled in."""


class Sona(Part):
    site: Address
    """Your school's SONA address."""
    experiment_id: int = Field(ge=1, lt=2**31)
    """From the study's completion URL in SONA."""
    credit_token: Name
    """From the same URL. The server grants the credit, so participants never see it."""


class Recruitment(Part):
    service: Literal["anonymous", "prolific", "sona", "connect"] = "anonymous"
    """Who sends the participants."""
    id_parameter: Parameter | None = None
    """The link's parameter that holds the ID, if it is not the service's usual one."""
    endings: dict[Outcome, Ending] = Field(default_factory=dict)
    """A code or a redirect for each outcome."""
    sona: Sona | None = None
    """Where to grant SONA credit."""

    @field_validator("endings")
    @classmethod
    def _without_empty(cls, endings: dict[Outcome, Ending]) -> dict[Outcome, Ending]:
        """A form leaves these behind, and they would send people away with no code."""
        return {outcome: each for outcome, each in endings.items() if each.code or each.redirect}

    @model_validator(mode="after")
    def _can_pay(self) -> Self:
        completed = self.endings.get("completed", Ending())
        if self.service in ("prolific", "connect") and "completed" not in self.endings:
            raise ValueError("add the recruiter's completion code or address to endings.completed")
        if self.service == "sona" and not (self.sona or completed.redirect):
            raise ValueError("fill in sona (site, experiment_id, credit_token) to grant credit")
        return self
