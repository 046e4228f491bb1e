"""A study at a glance, and opening, pausing and closing it."""

from collections import Counter
from typing import cast

from flask import Blueprint, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from flask_login import current_user

from grouping.code.variants import VARIANTS
from webapp.participation.assignment import is_full
from webapp.participation.links import recruiting_link
from webapp.participation.previews import preview_key
from webapp.participation.sona import failed_credit_count
from webapp.results import roster
from webapp.results.annotation import coverage, references
from webapp.results.leaderboard import live_scores
from webapp.storage.models import State, Study
from webapp.studies.designs import design_of
from webapp.studies.lifecycle import NEXT_STATES, set_state
from webapp.web.access import study_role
from webapp.web.filters import chosen_selection
from webapp.web.forms import change
from webapp.web.launching import hindrances

blueprint = Blueprint("overview", __name__, url_prefix="/studies/<slug>")


@blueprint.get("")
@study_role("viewer")
def show(study: Study) -> str:
    selection, definition = chosen_selection(study), design_of(study.version).definition
    people = roster.roster(study, selection.listed(study))
    return render_template(
        "studies/overview.html",
        study=study,
        definition=definition,
        link=recruiting_link(study),
        hindrances=hindrances(study, recruiting_link(study)),
        coverage=(covered := coverage(study, selection)),
        references=len(references(study, selection)) if covered else 0,
        variants=VARIANTS,
        next_states=NEXT_STATES[study.state],
        people=people,
        counts=Counter(each.standing for each in people),
        in_sample=sum(each.in_sample and each.standing == "completed" for each in people),
        is_full=study.state != "draft" and is_full(study),
        failed_credits=failed_credit_count(study),
        trials=sum(each.trials for each in people if not each.exclusion_reason),
        flagged=sum(each.needs_a_look for each in people),
        funnel=roster.funnel(study, selection, people),
        balance=roster.balance(people, definition.condition_names),
        retention=roster.retention(people),
        live=live_scores(study, selection),
    )


@blueprint.post("/state")
@study_role("editor")
def change_state(study: Study) -> ResponseReturnValue:
    state = cast(State, request.form.get("state"))
    with change(f"The study is {state}."):
        set_state(study, state)
    return redirect(url_for(".show", slug=study.slug))


@blueprint.get("/preview")
@study_role("editor")
def preview(study: Study) -> ResponseReturnValue:
    key = preview_key(study, current_user)
    return redirect(url_for("study_page.show", slug=study.slug, preview=key))
