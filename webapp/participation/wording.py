"""A study's texts: its own where it has them, else the built-in ones."""

from functools import lru_cache

from markdown_it import MarkdownIt

from webapp.definition import Definition
from webapp.participation.texts import MARKDOWN, TEXTS


def plain_texts(definition: Definition | None) -> dict[str, str]:
    chosen = TEXTS | (definition.texts if definition else {})
    return {key: text for key, text in chosen.items() if key not in MARKDOWN}


def consent_html(definition: Definition) -> str:
    return _html(definition, definition.consent, "consent")


def debriefing_html(definition: Definition) -> str:
    return _html(definition, definition.debriefing, "debriefing")


def instructions_html(definition: Definition) -> str:
    every_dot = "_every_dot" if definition.task == "lasso" and definition.group_every_dot else ""
    return _html(definition, definition.instructions, f"instructions_{definition.task}{every_dot}")


@lru_cache(maxsize=256)
def render_markdown(text: str) -> str:
    """HTML in the text stays text, and script addresses make no link."""
    return str(MarkdownIt("commonmark", {"html": False}).enable("table").render(text))


def _html(definition: Definition, own: str | None, key: str) -> str:
    return render_markdown(own or definition.texts.get(key) or TEXTS[key])
