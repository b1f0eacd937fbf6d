"""The application, and the ways into it."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from textual import events
from textual.app import App, SystemCommand
from textual.binding import Binding
from textual.screen import Screen

from replay.audit.audit import Audit
from replay.policy.user_config import user_config
from replay.review.review import Review
from replay.text.sanitising import visible
from replay.themes.catalogue import STYLESHEET
from replay.themes.switching import install_themes, wants_no_colour
from replay.tui.screens.review import ReviewScreen
from replay.tui.state.keys import Keys
from replay.tui.state.review_state import ReviewState

if TYPE_CHECKING:
    from replay.audit.no_session import NoSession
    from replay.opinion.command import Asking
    from replay.reports.session_list import SessionRow
    from replay.review.records.reopening import RecordedAudit

T = TypeVar("T")


class ReplayApp(App[T], Generic[T]):
    """Shows one screen, and ends with its result. That screen may push others, such as a `ReviewScreen`."""

    TITLE = "replay"
    CSS_PATH = STYLESHEET
    ALLOW_SELECT = False
    BINDINGS = [Binding("ctrl+c", "quit", priority=True)]

    def __init__(self, first: Screen[T]) -> None:
        super().__init__(ansi_color=wants_no_colour() or None)
        self._first = first
        self._failure: BaseException | None = None
        install_themes(self)

    def show(self) -> T | None:
        """Runs it, and raises any error that ended it. Textual would print locals, which hold log text."""
        result = self.run()
        if self._failure:
            raise self._failure
        return result

    async def on_mount(self) -> None:
        await self.push_screen(self._first, self.exit)

    async def on_event(self, event: events.Event) -> None:
        if isinstance(event, events.Key) and not event.is_forwarded and isinstance(self.screen, ReviewScreen):
            printed = event.is_printable and event.key != "space"
            self.screen.key_shown(str(event.character) if printed else event.key)
        await super().on_event(event)

    def action_command_palette(self) -> None:
        from replay.tui.screens.palette import Palette

        if not isinstance(self.screen, Palette):
            self.push_screen(Palette(id="--command-palette"))

    def get_system_commands(self, screen: Screen[Any]) -> Iterable[SystemCommand]:
        return screen.palette() if isinstance(screen, ReviewScreen) else ()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "command_palette" or isinstance(self.screen, ReviewScreen)

    def _handle_exception(self, error: Exception) -> None:
        # A worker's failure holds the real one.
        self._failure = self._failure or getattr(error, "error", error)
        super()._handle_exception(error)
        self._exit_renderables.clear()

    def _fatal_error(self) -> None:
        # Textual's own would first render every local variable, and one of those holds the whole audit.
        self.panic()


def review_screen(
    audit: Audit,
    *,
    reviewers: Sequence[str] = (),
    key: Path | None = None,
    present: bool = False,
    at: str | None = None,
    at_finding: str | None = None,
    asking: "Asking | None" = None,
) -> ReviewScreen:
    """It opens on the finding `at_finding`, or else the step `at`. With `asking`, it then offers a second opinion."""
    state = ReviewState(Review(audit, reviewers), key, presenting=present, keys=Keys(user_config().keys))
    state.asking = asking
    return ReviewScreen(state, at, at_finding)


def review_audit(
    audit: Audit,
    *,
    reviewers: Sequence[str] = (),
    key: Path | None = None,
    present: bool = False,
    at: str | None = None,
    asking: "Asking | None" = None,
) -> None:
    """Loads `audit` while it shows."""
    screen = review_screen(audit, reviewers=reviewers, key=key, present=present, at=at, asking=asking)
    ReplayApp(screen).show()
    for line in screen.state.parting:
        print(visible(line))


def pick_session(rows: Sequence["SessionRow"]) -> "SessionRow | None":
    from replay.tui.screens.picker import PickerScreen

    return ReplayApp(PickerScreen(rows)).show()


def offer_review(failure: "NoSession", diff_alone: Audit, recorded: "RecordedAudit | None") -> Audit | None:
    from replay.tui.screens.offer import OfferScreen

    return ReplayApp(OfferScreen(failure, diff_alone, recorded)).show()
