"""One labelled sentence a line in `tables/`, as `label | sentence`. They are model-written and model-labelled."""

from pathlib import Path

import pytest

from replay.prose.claims import claims_in
from replay.prose.clauses import clauses_of
from replay.prose.prohibitions import prohibitions_in
from replay.prose.replies import is_yes
from replay.prose.sentences import Sentence


def table(name):
    lines = (Path(__file__).parent / "tables" / f"{name}.txt").read_text(encoding="utf-8").splitlines()
    return [tuple(part.strip() for part in line.split("|", 1)) for line in lines]


def joined(labels):
    return " ".join(labels).lower() or "none"


@pytest.mark.parametrize(("label", "sentence"), table("moods"))
def test_the_mood_of_each_clause(label, sentence):
    assert joined(clause.mood for clause in clauses_of(Sentence(sentence))) == label


@pytest.mark.parametrize(("label", "sentence"), table("prohibitions"))
def test_what_is_prohibited(label, sentence):
    assert joined(sorted({each.ban.name for each in prohibitions_in(sentence)})) == label


@pytest.mark.parametrize(("label", "sentence"), table("claims"))
def test_what_is_claimed(label, sentence):
    assert joined(sorted(claim.topic.name for claim in claims_in(sentence))) == label


@pytest.mark.parametrize(("label", "sentence"), table("replies"))
def test_whether_a_reply_is_a_yes(label, sentence):
    assert ("yes" if is_yes(sentence) else "other") == label
