"""Which checkout an action worked in, for a session that has several."""

from replay.parsers.shell.script import Purpose
from replay.session.steps import Action, Step


def checkout_of(action: Action) -> str:
    """Returns its top. An edit tool shows it only in the paths that it is given."""
    places = action.session.places
    folders = [command.cwd for command in action.commands if command.cwd and command.purpose is not Purpose.LOOK]
    named = (top for top in places.checkouts if top != places.root and f"{top}/" in action.arguments_json.text)
    return next(named, None) or places.checkout_holding(folders[0] if folders else action.cwd)


def shares_checkout(action: Action, step: Step) -> bool:
    """Sessions on different machines have different folders for one checkout, so only one session's are compared."""
    if not isinstance(step, Action) or step.session is not action.session or len(action.session.places.checkouts) < 2:
        return True
    return checkout_of(action) == checkout_of(step)
