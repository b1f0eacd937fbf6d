import subprocess
import sys
import tomllib
from pathlib import Path

import replay
from tests.support.stories import Story

ROOT = Path(__file__).parents[2]


def test_every_package_is_listed_for_the_wheel():
    settings = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["setuptools"]
    found = {
        ".".join([name, *marker.parent.relative_to(ROOT / folder).parts])
        for name, folder in settings["package-dir"].items()
        for marker in (ROOT / folder).rglob("__init__.py")
    }
    assert found == set(settings["packages"])


def test_a_printed_audit_does_not_load_the_screen():
    log = Story().say("Done.").save()
    code = (
        f"import sys; from replay.cli.main import main; main(['audit', {str(log)!r}]); print('textual' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout.endswith("False\n")


def test_the_python_api():
    assert replay.__all__ == ["ReplayError", "audit_report"]
    report = replay.audit_report(Story().run("git push --force").save())
    assert "destructive" in {finding["rule"] for finding in report["findings"]}
