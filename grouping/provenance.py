"""Whose work a model is, as reports and pages state it."""

from dataclasses import dataclass

PEOPLE_DATA = "the 2,408 lasso judgments of Marupudi and colleagues (2020)"
ELBOW = "The single guess (the elbow rule)"
AT_THE_ELBOW = "the candidate at dotlab's elbow, which balances tight groups against few"
ELBOW_DATA = f"The elbow was the best of ten rules on {PEOPLE_DATA}."


@dataclass(frozen=True)
class Provenance:
    """What is `published`, what dotlab `added`, and the data that its choices were `chosen_on`.

    A name that could pass for a published model's has a `qualifier`, which is shown beside it.
    """

    published: str = ""
    added: str = ""
    chosen_on: str = ""
    qualifier: str = ""
