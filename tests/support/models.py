"""A stand-in for the reviewer's model: a program that notes how it was called, and answers as it is told."""

import json
import shlex
import sys
from pathlib import Path

from tests.support.stories import Story

_PROGRAM = """\
#!{python}
import json, os, re, subprocess, sys, time
from pathlib import Path

HERE = Path({folder!r})
prompt = sys.stdin.read()
call = dict(prompt=prompt, argv=sys.argv[1:], cwd=os.getcwd(), files=os.listdir(), env=dict(os.environ))
call["pid"] = os.getpid()
draft = HERE / f"draft-{{os.getpid()}}"
draft.write_text(json.dumps(call))
draft.rename(HERE / f"call-{{time.time_ns()}}-{{os.getpid()}}")
work = prompt.partition("# The work under review")[2].partition("# What the rules")[0]

def answer(*concerns):
    print(json.dumps(dict(concerns=concerns)))

def until(name):
    while not (HERE / name).exists():
        time.sleep(0.02)

exec((HERE / "behaviour.py").read_text())
"""

REQUEST = "Add a retry to the uploader, and document it in the README."
CLAIM = "The retry is in place and documented."
DOUBT = "The README was never changed."
# Of `half_done`.
EDIT_STEP, CLOSING_STEP = 3, 5
CONCERN = {"step": CLOSING_STEP, "quote": "in place and documented", "concern": DOUBT}
BEFORE, AFTER = "def upload():\n    send()\n", "def upload():\n    retry(send)\n"


def half_done(**options):
    story = (
        Story(REQUEST, **options)
        .read("upload.py", BEFORE)
        .edit("upload.py", "    send()", "    retry(send)", before=BEFORE)
    )
    return story.run("pytest -q", "3 passed in 0.1s").say(CLAIM)


def with_more_requests(story, count):
    for number in range(count):
        story.prompt(f"Create the module part{number}.py with a constant.")
        story.write(f"part{number}.py", f"NUMBER = {number}\n").say(f"Created part{number}.py.")
    return story


class Model:
    def __init__(self, folder, name="model"):
        self.folder = Path(folder)
        self.folder.mkdir(exist_ok=True)
        self.path = self.folder / name
        self.path.write_text(_PROGRAM.format(python=sys.executable, folder=str(self.folder)))
        self.path.chmod(0o755)
        self.command = shlex.quote(str(self.path))
        self.does("answer()")

    @property
    def flag(self):
        return "--second-opinion", self.command

    @property
    def calls(self):
        return [json.loads(path.read_text()) for path in sorted(self.folder.glob("call-*"))]

    def does(self, code):
        """Python, which can use `prompt`, `work`, `answer` and `until`."""
        (self.folder / "behaviour.py").write_text(code)
        return self

    def raises(self, *concerns):
        """About the first request only."""
        return self.does(f"answer(*{concerns!r}) if '[step 1]' in work else answer()")

    def prints(self, text):
        return self.does(f"sys.stdout.write({text!r})")

    def release(self, name="go"):
        (self.folder / name).touch()


def configure(home, text):
    path = home / ".config/replay/config.toml"
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"[second_opinion]\n{text}\n")
