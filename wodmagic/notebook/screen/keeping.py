"""The Keep button, and what a scene's screen says about the party."""

from __future__ import annotations

from wodmagic.core.errors import WodmagicError, in_words
from wodmagic.core.telling.blocks import Block, Button, Buttons, Line, mistake
from wodmagic.core.telling.clicks import Click
from wodmagic.party.loan import Loan
from wodmagic.scenes.play import Playthrough

from ..widgets.panel import Handlers


class Keeper:
    def __init__(self, loan: Loan | None, play: Playthrough) -> None:
        self.loan, self.play = loan, play

    def handlers(self) -> Handlers:
        loan = self.loan
        if loan is None:
            return {}
        return {"keep": self._keep, "keep-again": lambda _: self.play.keep(), "catch-up": lambda _: loan.catch_up()}

    def _keep(self, _click: Click) -> None:
        self.play.refuse_while_waiting()
        if self.loan and self.loan.about_repeating():
            raise WodmagicError("Nothing was kept, since this scene would count twice. If it should, press Keep again.")
        self.play.keep()

    def buttons(self) -> list[Button]:
        loan = self.loan
        if loan is None or not loan.names:
            return []
        kept = loan.is_kept(self.play)
        return [Button("Kept" if kept else "Keep", Click("keep"), not kept, main=not (self.play.step or kept))]

    def blocks(self) -> list[Block]:
        loan = self.loan
        if loan is None:
            return []
        if not loan.names:
            return [Line(loan.about_copies(), "quiet")]
        blocks = [*self._standing(loan), Line(loan.about_copies(), "quiet")]
        if loan.party.trouble and not loan.party.cast.retired:
            blocks.append(mistake(loan.party.trouble))
        return blocks

    def _standing(self, loan: Loan) -> list[Block]:
        if loan.is_kept(self.play):
            return [Line(f"The party has kept this for {in_words(loan.names)}.", "quiet")]
        if obstacle := loan.obstacle():
            can_catch_up = loan.overtaken_by() and not (loan.party.cast.retired or loan.refusal)
            if can_catch_up:
                return [mistake(obstacle), Buttons([Button("Catch up", Click("catch-up"))])]
            return [mistake(obstacle)]
        if warning := loan.about_repeating():
            return [mistake(warning), Buttons([Button("Keep again", Click("keep-again"))])]
        if warning := loan.about_replacing():
            return [mistake(warning)]
        if loan.key in loan.party.kept.by_key():
            return [
                Line("The party has this scene as it stood when you last kept it. Keep brings it up to date.", "quiet")
            ]
        return [Line("The party is unchanged by this scene until you press Keep.", "quiet")]
