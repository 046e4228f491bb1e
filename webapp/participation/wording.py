"""A study's texts: its own where it has them, else the built-in ones."""

import hashlib
from functools import lru_cache
from typing import Any

from markdown_it import MarkdownIt

from analysis.tasks import task_named
from webapp.definition import Definition
from webapp.definition.texts import PAGE_KEYS, TEXTS

RIGHT_TO_LEFT = ("ar", "dv", "fa", "he", "ps", "ur", "yi")


def page_wording(definition: Definition | None) -> dict[str, Any]:
    """The study page's `language`, its `direction`, and the `texts` that are not Markdown."""
    language = definition.language if definition else "en"
    chosen = TEXTS | (definition.texts if definition else {})
    return {
        "language": language,
        "direction": "rtl" if language.split("-")[0] in RIGHT_TO_LEFT else "ltr",
        "texts": {key: chosen[key] for key in PAGE_KEYS},
    }


def consent_digest(definition: Definition) -> str:
    return hashlib.sha256(consent_html(definition).encode()).hexdigest()


def consent_html(definition: Definition) -> str:
    return _html(definition, definition.consent, "consent")


def debriefing_html(definition: Definition) -> str:
    return _html(definition, definition.debriefing, "debriefing")


def instructions_html(definition: Definition) -> str:
    key = task_named(definition.task).instructions_key(definition.group_every_dot)
    return _html(definition, definition.instructions, key)


@lru_cache(maxsize=256)
def render_markdown(text: str) -> str:
    """HTML in the text stays text, and script addresses make no link."""
    return str(MarkdownIt("commonmark", {"html": False}).enable("table").render(text))


def _html(definition: Definition, own: str | None, key: str) -> str:
    return render_markdown(own or definition.texts.get(key) or TEXTS[key])
