"""A study at a glance, and opening, pausing and closing it."""

from collections import Counter
from typing import cast

from flask import Blueprint, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from webapp.access import study_role
from webapp.browsing import change, chosen_selection
from webapp.participation.entry import preview_key
from webapp.participation.links import recruiting_link
from webapp.results import roster
from webapp.results.leaderboard import standings
from webapp.results.reports import panel_job, panel_standing
from webapp.storage.models import State, Study
from webapp.studies import NEXT_STATES, design_of, set_state

blueprint = Blueprint("overview", __name__, url_prefix="/studies/<slug>")


@blueprint.get("")
@study_role("viewer")
def show(study: Study) -> str:
    selection, definition = chosen_selection(study), design_of(study.version).definition
    people = roster.roster(study, selection.listed(study))
    models = standings(study, selection).get("lasso", [])
    return render_template(
        "studies/overview.html",
        study=study,
        definition=definition,
        link=recruiting_link(study),
        next_states=NEXT_STATES[study.state],
        people=people,
        counts=Counter(each.standing for each in people),
        trials=sum(each.trials for each in people),
        flagged=sum(bool(each.flags) and not each.exclusion_reason for each in people),
        funnel=roster.funnel(study, selection, people),
        balance=roster.balance(people, definition.condition_names),
        retention=roster.retention(people),
        models=models,
        panel=panel_standing(panel_job(study, selection)) if models else None,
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
    return redirect(url_for("study_page.show", slug=study.slug, preview=preview_key(study)))
