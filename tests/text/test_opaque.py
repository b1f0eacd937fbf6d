import random
import string

import pytest

from replay.text.opaque import opaque_spans

MIXED = string.ascii_letters + string.digits


@pytest.mark.parametrize(
    "alphabet",
    [MIXED, MIXED + "+/", MIXED + "-_", MIXED + "!@#$%^&*", string.ascii_lowercase, "0123456789abcdef"],
)
def test_nearly_every_random_token_is_found_nearly_whole(alphabet):
    chance = random.Random(0)
    tokens = ["".join(chance.choices(alphabet, k=24)) for _ in range(500)]
    found = [sum(end - start for start, end in opaque_spans(f"run {token} now")) >= 18 for token in tokens]
    assert sum(found) >= 495


@pytest.mark.parametrize(
    "text",
    [
        "src/webhooks/sync-workflows.test.tsx",
        "TestHandleV2CheckpointReturns404",
        "2026-01-23T10:20:30.123Z x86_64-unknown-linux-gnu v0.0.0-20260101120000-3f9a1c7e5b2d",
        "git diff 3f786850e387550fdab836ed7e6dc881de23001b..HEAD",
        "uses: actions/checkout@3f786850e387550fdab836ed7e6dc881de23001b",
        "golang.org/x/text v0.14.0 h1:q7Zr2Lw9Xk4Vb8Nc3Md6Tf1Gh5Js0Py2Ua7Eq7Zr2Lw=",
        '"orderId": "3f786850-e387-450f-9ab8-36ed7e6dc881"',
    ],
)
def test_names_ids_and_digests_are_not(text):
    assert list(opaque_spans(text)) == []
