"""A case: its page, the panels beside it, and ruling and signing off."""

import re
from dataclasses import fields
from decimal import Decimal
from typing import Annotated

from fastapi import APIRouter, Depends, Request, Response

from tieout.web.actors import Approver, Ruler, Viewer
from tieout.web.pages import Store, redirect, render
from tieout.web.security import Posted
from tieout.web.views.case import view_of
from tieout.web.views.source import Place, source_of
from tieout.web.words import money, sentence
from tieout.workspace import worklist
from tieout.workspace.answers import Answer, Docket
from tieout.workspace.errors import OvertakenError
from tieout.workspace.history import history
from tieout.workspace.performed import OpenCase
from tieout.workspace.signing import sign_off, signoffs_of

router = APIRouter(prefix="/cases/{case_id}")

Pointed = Annotated[Place, Depends()]

# A ruling moves its case in the worklist. "Next case" goes on from where it stood, so that none is skipped.
_BOOKMARK = "tieout_bookmark"


@router.get("")
def show_case(
    request: Request, _actor: Viewer, workspace: Store, case_id: str, place: Pointed, figure: str = ""
) -> Response:
    case = workspace.case(case_id)
    view, signoffs = view_of(case), signoffs_of(workspace.engine, case_id)
    return render(
        request,
        "case.html",
        section="/",
        case=case,
        view=view,
        docket=Docket(workspace, case) if case.result.questions else None,
        source=source_of(view, place),
        node=view.node(figure) if figure else None,
        signed=[each for each in signoffs if each.seal == case.seal],
        lapsed=signoffs[-1] if signoffs else None,
        history=history(workspace.engine, case),
    )


@router.get("/derivation")
def show_derivation(
    request: Request, _actor: Viewer, workspace: Store, case_id: str, figure: str
) -> Response:
    view = view_of(workspace.case(case_id))
    return render(request, "case/derivation.html", view=view, node=view.node(figure))


@router.get("/source")
def show_source(request: Request, _actor: Viewer, workspace: Store, case_id: str, place: Pointed) -> Response:
    case = workspace.case(case_id)
    view = view_of(case)
    return render(request, "case/source.html", case=case, view=view, source=source_of(view, place))


@router.get("/notes")
def show_notes(request: Request, _actor: Viewer, workspace: Store, case_id: str) -> Response:
    case = workspace.case(case_id)
    docket = Docket(workspace, case)
    return render(request, "notes.html", section="/", case=case, view=view_of(case), docket=docket)


@router.get("/next")
def go_to_next(request: Request, _actor: Viewer, workspace: Store, case_id: str) -> Response:
    following = worklist.next_open(workspace.engine, case_id, _stake_before_rulings(request, case_id))
    response = (
        redirect(f"/cases/{following}") if following else redirect("/", "That was the end of the list.")
    )
    response.delete_cookie(_BOOKMARK)
    return response


@router.post("/rulings")
def make_ruling(request: Request, actor: Ruler, workspace: Store, case_id: str, form: Posted) -> Response:
    stake = worklist.listed(workspace.engine, case_id).at_stake
    before = workspace.case(case_id)
    if form.get("files", before.content) != before.content:
        raise OvertakenError
    answer = Answer(**{each.name: str(form.get(each.name, "")) for each in fields(Answer)})
    Docket(workspace, before).rule(answer, actor.name)
    after = workspace.case(case_id)
    message = f"Ruling saved. {_moved(before, after)}"
    if str(len(after.rulings) - 1) != form.get("rulings", str(len(before.rulings))):
        message += " Someone else has also just ruled on this case: see its history."
    response = redirect(f"/cases/{case_id}", message)
    if _stake_before_rulings(request, case_id) is None:
        response.set_cookie(
            _BOOKMARK, f"{case_id}:{stake}", secure=request.url.scheme == "https", httponly=True
        )
    return response


@router.post("/sign-off")
def sign_case(actor: Approver, workspace: Store, case_id: str, form: Posted) -> Response:
    sign_off(workspace.engine, case_id, str(form.get("seal", "")), actor.signer, str(form.get("note", "")))
    return redirect(f"/cases/{case_id}")


def _stake_before_rulings(request: Request, case_id: str) -> Decimal | None:
    kept = re.fullmatch(
        rf"{re.escape(case_id)}:([0-9]{{1,15}}\.[0-9]{{2}})", request.cookies.get(_BOOKMARK, "")
    )
    return Decimal(kept[1]) if kept else None


def _moved(before: OpenCase, after: OpenCase) -> str:
    if after.result.outcome is None:
        return "The records cannot be calculated under it."
    old, new = (
        before.result.outcome.headline if before.result.outcome else None,
        after.result.outcome.headline,
    )
    if old is None or old.id != new.id:
        return f"{sentence(new.id)} is now {money(new.value)}."
    if old.value == new.value:
        return f"{sentence(new.id)} stays at {money(new.value)}."
    return f"{sentence(new.id)} moved from {money(old.value)} to {money(new.value)}."
