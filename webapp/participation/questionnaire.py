"""A participant's answers to the study's questions. Each is stored once."""

from collections.abc import Mapping

from webapp.definition.questions import Answer, Question
from webapp.participation.saving import BAD_TOKEN
from webapp.refusals import Refusal
from webapp.storage import db
from webapp.storage.models import Participant
from webapp.studies.designs import design_of
from webapp.studies.lifecycle import lock


def unanswered(participant: Participant) -> list[Question]:
    questions = design_of(participant.version).definition.questionnaire
    return [question for question in questions if question.name not in participant.answers]


def save_answers(participant: Participant, given: Mapping[str, Answer]) -> dict[str, Answer]:
    """None skips an optional question. Returns the earlier answers that stand in place of these.

    A closed study still takes answers: they stand between a finished participant and their code.
    """
    questions = {
        each.name: each for each in design_of(participant.version).definition.questionnaire
    }
    for name, answer in given.items():
        if fault := _fault(questions.get(name), answer):
            raise Refusal(422, "invalid_answer", f"The answer to {name!r} {fault}.")
    lock(participant.study)
    db.session.refresh(participant)
    if participant.withdrawn_at is not None:
        raise Refusal(*BAD_TOKEN)
    earlier = {name: participant.answers[name] for name in given if name in participant.answers}
    participant.answers = {**given, **participant.answers}
    participant.owes_answers &= any(question.required for question in unanswered(participant))
    if any(answer in questions[name].screen_out for name, answer in participant.answers.items()):
        participant.outcome = participant.outcome or "screened_out"
    db.session.commit()
    return earlier


def _fault(question: Question | None, answer: Answer) -> str | None:
    if question is None:
        return "belongs to no question"
    if answer is None or (isinstance(answer, str) and not answer.strip()):
        return "is required" if question.required else None
    return question.fault(answer)
