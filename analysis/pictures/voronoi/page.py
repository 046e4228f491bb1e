"""All the stages on one sheet, as cards in two columns."""

import textwrap

import svgwrite
from svgwrite.container import Group

from analysis.pictures.canvas import INK
from analysis.pictures.voronoi.frames import PALE
from analysis.pictures.voronoi.lineage import FONT
from analysis.pictures.voronoi.story import Chapter

PAPER, SOFT_INK = "#f4f6f9", "#566074"
FRAME_WIDTH, GAP, HEADER = 300, 20, 84
CARD_WIDTH = 2 * FRAME_WIDTH + 3 * GAP
CARD_TEXT, CARD_FOOT = 84, 36
CAPTION_LETTERS = 92


def compose(title: str, chapters: list[Chapter]) -> str:
    width, height = chapters[0].frames[0][1]().size
    frame_height = round(FRAME_WIDTH * min(max(height / width, 0.7), 1.1))
    card_height = CARD_TEXT + frame_height + CARD_FOOT
    size = 2 * CARD_WIDTH + 3 * GAP, HEADER + -(-len(chapters) // 2) * (card_height + GAP)
    page = svgwrite.Drawing(size=size, debug=False, role="img", font_family=FONT, fill=INK)
    page.viewbox(0, 0, *size)
    page["aria-label"] = title
    page.add(page.rect((0, 0), size, fill=PAPER))
    page.add(page.text(title, (2 * GAP, 52), font_size=26, font_weight=600))
    for index, chapter in enumerate(chapters):
        row, column = divmod(index, 2)
        card = page.add(_card(page, index + 1, chapter, frame_height))
        card.translate(GAP + column * (CARD_WIDTH + GAP), HEADER + row * (card_height + GAP))
    return str(page.tostring())


def _card(page: svgwrite.Drawing, number: int, chapter: Chapter, frame_height: int) -> Group:
    card, bottom = page.g(font_size=13), CARD_TEXT + frame_height
    card.add(page.rect((0, 0), (CARD_WIDTH, bottom + CARD_FOOT), 10, fill="#ffffff", stroke=PALE))
    card.add(page.text(f"{number}. {chapter.title}", (GAP, 32), font_size=17, font_weight=600))
    for row, line in enumerate(textwrap.wrap(chapter.caption, CAPTION_LETTERS)):
        card.add(page.text(line, (GAP, 54 + 17 * row), fill=SOFT_INK))
    for column, (label, draw) in enumerate((chapter.frames[0], chapter.frames[-1])):
        picture, left = draw().drawing, GAP + column * (FRAME_WIDTH + GAP)
        inset = page.svg((left, CARD_TEXT), (FRAME_WIDTH, frame_height), viewBox=picture["viewBox"])
        card.add(inset).elements.extend(picture.elements)
        card.add(page.text(label, (left + FRAME_WIDTH / 2, bottom + 20), text_anchor="middle"))
    return card
