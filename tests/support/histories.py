"""Past sessions for tests: as logs of a local repository, or as figures alone."""

from datetime import UTC, datetime, timedelta

from replay.audit.profile.figures import figures_of
from replay.audit.profile.profile import Profile
from replay.history.history import open_history
from replay.history.scope import Scope
from replay.history.sessions import Instance, PastSession
from tests.support.repos import Repo
from tests.support.stories import Story

START = datetime(2026, 6, 1, 9, tzinfo=UTC)
CART = "".join(f"price_of_item_{number} = {number}\n" for number in range(1, 31))
TOKEN = "ghp_" + "Zq8Kx3Vb7Nm2Lp9Rt4Wy6Hc1Jd5Fg0Sa8Ue3"


class Project(Repo):
    """A repository whose sessions ran in it, a day apart, so that they are found."""

    def __init__(self, path, files=None):
        super().__init__(path, files or {"cart.py": CART})
        self.days = 0

    def story(self, prompt="Fix the price in cart.py.", **options):
        self.days += 1
        return Story(prompt, cwd=str(self.path), start=START + timedelta(days=self.days - 1), **options)

    def change(self, story, path, old, new):
        """In the log and in the work tree."""
        before = (self.path / path).read_text()
        self.write({path: before.replace(old, new)})
        return story.read(path, before).edit(path, old, new, before=before)

    def history(self, **options):
        return open_history(Scope.of([self.path], **options))


def past(number, profile=None, **instance):
    setup = Instance("claude-code", "2.1", "small", "", "", "shop")._replace(**instance)
    started = (START + timedelta(days=number)).timestamp()
    profile = profile or Profile()
    return PastSession(
        f"s{number}", setup, "/shop", started, "Task", "fix", False, profile, figures_of(profile), "", False
    )
