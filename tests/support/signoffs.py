"""A branch that an agent wrote, and the means to sign it off and verify it."""

import json
import subprocess
from importlib.resources import files
from pathlib import Path

from jsonschema import Draft7Validator

from replay.review.records.record_store import read_record
from replay.review.remarks import Choice, Verdict
from replay.review.review import Review
from replay.review.signoff import preview, sign_off
from tests.support.cli import replay
from tests.support.repos import Repo
from tests.support.stories import Story

CART = "".join(f"item_{number} = {number}\n" for number in range(1, 31))
FIXED = CART.replace("item_20 = 20", "item_20 = 200")
TAX = "RATE = 0.2\n"


def make_key(name, passphrase=""):
    path = Path.home() / name
    subprocess.run(["ssh-keygen", "-q", "-t", "ed25519", "-N", passphrase, "-C", name, "-f", path], check=True)
    return path


def listed(*keys):
    """An allowed-signers file."""
    return "".join(f"{key.name}@example.com {key.with_suffix('.pub').read_text()}" for key in keys)


def validated(name, document):
    """Stricter than the shipped schema: a field that it does not describe fails too."""
    text = (files("replay") / "schemas" / f"{name}.schema.json").read_text()
    closed = {"additionalProperties": False}
    schema = json.loads(text, object_hook=lambda node: node | closed if "properties" in node else node)
    Draft7Validator.check_schema(schema)
    Draft7Validator(schema).validate(document)
    return document


class Shop(Repo):
    """On `feature`, where one session has changed cart.py and created tax.py."""

    def __init__(self, path, base=None, *, policy="", signers="", commit=True):
        settings = {".replay/config.toml": policy and f"[signoff]\n{policy}\n", ".replay/allowed_signers": signers}
        settings = {name: text for name, text in settings.items() if text}
        super().__init__(path, {"cart.py": CART, "README.md": "# Shop\n", **settings, **(base or {})})
        self.story = (
            Story("Fix item_20 in cart.py, and put the rate in tax.py.", branch="feature")
            .read("cart.py", CART)
            .say("I will change cart.py because item_20 is ten times too small.")
            .edit("cart.py", "item_20 = 20", "item_20 = 200", before=CART)
            .write("tax.py", TAX)
            .run("pytest", "2 passed")
            .say("Done.")
        )
        self.branch().write({"cart.py": FIXED, "tax.py": TAX})
        if commit:
            self.commit()

    def review(self, *reviewers):
        return Review(self.story.audit(self), reviewers)

    def sign(self, verdict="approve", *reviewers, key=None, scripted=False, commit=True, review=None):
        review = review or self.review(*reviewers)
        if verdict == "approve":
            review.decide(review.outstanding.undecided, Choice.ACCEPT)
        done = sign_off(review, preview(review, Verdict(verdict), key=key, scripted=scripted))
        validated("record", done.record.statement)
        if commit:
            self.commit(message="Audit")
        return done.record

    def cli(self, command, *arguments):
        return replay(command, self.story.save(), "--repo", self.path, *arguments)

    def verify(self, *arguments):
        outcome = replay("verify", "--repo", self.path, "--format", "json", *arguments)
        assert outcome.code in (0, 1), outcome.err
        report = validated("verify", json.loads(outcome.out))
        assert report["passed"] == (outcome.code == 0)
        return report

    def outcome(self, *arguments):
        """Whether it passed, and each file's status."""
        report = self.verify(*arguments)
        return report["passed"], {file["path"]: file["status"] for file in report["files"]}

    def on_main(self, files):
        self.git("checkout", "-q", "main")
        self.commit(files, "Meanwhile")
        self.git("checkout", "-q", "feature")
        return self

    def squash(self):
        self.git("reset", "-q", "--soft", self.git("merge-base", "main", "HEAD"))
        return self.commit(message="Squashed")

    def clone(self, path, *options):
        """With nothing but what the branches reach, as in CI."""
        self.git("clone", "-q", "--no-local", *options, str(self.path), str(path))
        clone = object.__new__(Shop)
        clone.path, clone.story = path, self.story
        return clone

    @property
    def records(self):
        return [read_record(path) for path in (self.path / ".replay/audits").glob("*.json")]
