"""Writes docs/screenshot.svg: the screen that `replay demo` opens on."""

import asyncio
import os
import re
import tempfile
import time
from pathlib import Path

from replay.audit.opening import open_audit
from replay.sample_sessions.scratch import set_up
from replay.tui.app import ReplayApp, review_screen

TARGET = Path(__file__).parents[1] / "docs" / "screenshot.svg"
SIZE = (130, 30)
FONTS = "Menlo, 'DejaVu Sans Mono', Consolas, monospace"


async def capture(folder: Path) -> str:
    screen = review_screen(open_audit(set_up("auth-refactor", folder)))
    app = ReplayApp(screen)
    async with app.run_test(size=SIZE) as pilot:
        while app.is_running and not screen.state.ready:
            await pilot.pause(0.05)
        await pilot.pause(0.5)
        return app.export_screenshot(title="replay demo", simplify=True)


def self_contained(svg: str) -> str:
    """An image on a web page cannot fetch fonts."""
    svg = re.sub(r"\s*@font-face \{[^}]*\}", "", svg).replace("Fira Code, monospace", FONTS)
    return svg.replace("<svg ", '<svg xml:space="preserve" ', 1)


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        # No draft, theme or time zone of whoever runs this gets into the picture.
        os.environ.update(HOME=folder, XDG_STATE_HOME=folder, TEXTUAL_THEME="dark", TZ="UTC")
        os.environ.pop("NO_COLOR", None)
        time.tzset()
        TARGET.write_text(self_contained(asyncio.run(capture(Path(folder)))), encoding="utf-8")


if __name__ == "__main__":
    main()
