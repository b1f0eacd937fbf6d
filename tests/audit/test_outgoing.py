"""What leaves the machine. The values are made up as the tests run, so that no scanner takes this file for a leak."""

import os
import random
import signal
import string
import subprocess
import sys
import time
import uuid
import zipfile

import pytest

from replay.review import drafts
from tests.support.cli import replay, report
from tests.support.signoffs import CART, Shop


def made_up(length, alphabet=string.ascii_letters + string.digits):
    return "".join(random.Random(length).choices(alphabet, k=length))


TOKEN = made_up(24)


def text_in(pack):
    with zipfile.ZipFile(pack) as archive:
        return "\n".join(archive.read(name).decode() for name in archive.namelist())


def published(shop):
    pack = shop.path.parent / "review.zip"
    assert shop.cli("pack", "-o", pack).code == 0
    outcomes = {
        "record": shop.cli("sign", "--verdict", "reject", "--dry-run"),
        "export": shop.cli("export", "--full"),
        "sarif": shop.cli("audit", "--format", "sarif"),
        "json": shop.cli("audit", "--format", "json"),
        "handoff": shop.cli("handoff"),
    }
    assert [outcome.err for outcome in outcomes.values() if outcome.code] == []
    return {name: outcome.out for name, outcome in outcomes.items()} | {"pack": text_in(pack)}


def holding(text, outputs):
    return [name for name, output in outputs.items() if text in output]


@pytest.fixture
def shop(tmp_path):
    return Shop(tmp_path / "shop", {"build.txt": f"cache {made_up(30)}\n", "ops/secrets.yaml": f"a: {made_up(31)}\n"})


@pytest.mark.parametrize(
    "token",
    [
        TOKEN,
        made_up(40, "0123456789abcdef"),
        made_up(26, string.ascii_lowercase + string.digits),
        f"/{made_up(17)}+{made_up(21)}",
        str(uuid.UUID(made_up(32, "0123456789abcdef"))),
        made_up(31),
        "Walrus1987!",
    ],
)
def test_an_opaque_token_is_hidden_wherever_it_stands(shop, token):
    shop.story.prompt(f"Try {token} on staging.").run(f"shopctl delete --all {token}", f"gone {token}", exit_code=1)
    shop.story.say(f"I used {token}.")
    assert holding(token[-12:], published(shop)) == []


@pytest.mark.parametrize("lead", [88, 100, 140, 150, 230])
def test_a_quotation_is_never_cut_inside_one(shop, lead):
    shop.story.prompt(f"{'x ' * (lead // 2)}{TOKEN}").run(f"dropdb orders {'x ' * (lead // 2 - 7)}{TOKEN}")
    assert holding(TOKEN[:5], published(shop)) == []


def test_what_is_known_to_be_harmless_stays(shop):
    harmless = [
        shop.git("rev-parse", "main"),
        made_up(30),
        shop.story.id,
        f"/tmp/{made_up(20)}/out.txt",
        f"sha256:{made_up(64, '0123456789abcdef')}",
        "vol-0a1b2c3d4e5f67890",
        "TestWebhookSyncSkipsUnknownKeys",
    ]
    for text in harmless:
        shop.story.run(f"inspect {text}")
    outputs = published(shop)
    assert [text for text in harmless if not {"record", "export", "pack"} <= set(holding(text, outputs))] == []


@pytest.mark.parametrize("value", ["@Tr0ub4dor", "plum Otter 71 kettle", 'a"b\\c;d9', "otter"])
def test_a_named_value_is_hidden_where_it_has_no_name_too(shop, value):
    shop.story.prompt(f"Try {value} on staging.").run(f"DB_PASSWORD='{value}' ./deploy").run(f"./login '{value}'")
    outputs = published(shop)
    assert holding(value, outputs) == holding(value[-5:], outputs) == []


def test_a_short_password_that_is_a_word_of_the_project_is_hidden_only_under_its_name(shop):
    shop.story.run("DB_PASSWORD=cart ./deploy")
    export = published(shop)["export"]
    assert "DB_PASSWORD=[masked]" in export
    assert "cart.py" in export


def test_masking_is_no_finding_and_the_pack_gives_the_same_audit(tmp_path):
    for is_committed in (False, True):
        shop = Shop(tmp_path / f"{is_committed}/shop", commit=False)
        content = f'BUILD = "{TOKEN}"\nlabels = {{"token": "Hello"}}\nsecret = "test-secret-for-32-characters"\n'
        shop.write({"ids.py": content}).story.write("ids.py", content).run(f"dropdb {made_up(25)}")
        if is_committed:
            shop.commit()
        assert holding(TOKEN, published(shop)) == []
        expected = shop.cli("audit", "--format", "json").json
        assert report(shop.path.parent / "review.zip", "--repo", shop.path) == expected
        assert "secret" not in {finding["rule"] for finding in expected["findings"]}


def struck_shop(tmp_path, in_repository=""):
    shop = Shop(tmp_path / "shop", {"cart.py": CART, "README.md": f"# Shop\n{in_repository}"})
    shop.story.read("README.md", f"# Shop\n{in_repository}").prompt("This is for Big Client, so hurry.")
    shop.story.run("ls /srv/BIG CLIENT").say("Done for big client.")
    shop.cli("sign", "--verdict", "reject", "--strike", "Big Client")
    return shop.commit()


def test_struck_text_stays_out_of_everything(tmp_path):
    outputs = {name: text.lower() for name, text in published(struck_shop(tmp_path)).items()}
    assert holding("big client", outputs) == []


@pytest.mark.parametrize("source", ["log", "pack"])
@pytest.mark.parametrize("in_repository", ["", "Made for Big Client.\n"])
def test_struck_text_stays_out_of_another_reviewer_s_record(tmp_path, source, in_repository):
    shop = struck_shop(tmp_path, in_repository)
    shop.cli("pack", "-o", tmp_path / "review.zip")
    drafts.drafts_path().unlink()
    given = shop.story.save() if source == "log" else tmp_path / "review.zip"
    second = replay("sign", given, "--repo", shop.path, "--verdict", "reject", "--reviewer", "Second", "--dry-run").out
    assert "This is for [struck], so hurry." in second
    assert "big client" not in (second + replay("export", given, "--repo", shop.path).out).lower()


def test_struck_text_stays_out_of_another_reviewer_s_handoff(tmp_path):
    shop = struck_shop(tmp_path)
    drafts.drafts_path().unlink()
    handoff = shop.cli("handoff").out
    assert "This is for [struck], so hurry." in handoff
    assert "big client" not in handoff.lower()


def test_text_that_an_earlier_record_struck_can_be_put_back(tmp_path):
    shop = struck_shop(tmp_path)
    drafts.drafts_path().unlink()
    review = shop.review()
    review.strike(review.struck[0], struck=False)
    assert "This is for Big Client" in shop.sign("reject", review=review).text


def test_a_pack_is_private_and_no_output_is_opened_to_more_people(shop, tmp_path):
    pack, export = tmp_path / "review.zip", tmp_path / "audit.md"
    pack.touch(0o644)
    export.touch(0o600)
    shop.cli("pack", "-o", pack)
    shop.cli("export", "-o", export)
    assert [file.stat().st_mode & 0o777 for file in (pack, export)] == [0o600, 0o600]


@pytest.mark.parametrize("stop", [signal.SIGHUP, signal.SIGTERM])
def test_unpacked_and_piped_copies_go_when_the_terminal_closes(shop, tmp_path, stop):
    shop.cli("pack", "-o", tmp_path / "review.zip")
    (scratch := tmp_path / "scratch").mkdir()
    command = [sys.executable, "-m", "replay", "audit", tmp_path / "review.zip", "-"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, env=os.environ | {"TMPDIR": str(scratch)}) as process:
        while not list(scratch.glob("*/stdin")):
            time.sleep(0.01)
        assert len(list(scratch.glob("replay-*"))) == 2
        process.send_signal(stop)
        assert process.wait() == -stop
    assert list(scratch.iterdir()) == []


@pytest.mark.parametrize(
    "command", ["export DB_PASSWORD=Wren2020x&&dropdb orders", "DB_PASSWORD=docker ./up; docker volume prune -af"]
)
def test_a_stand_in_hides_no_command(shop, command):
    shop.story.run(command)
    published(shop)
    packed = report(shop.path.parent / "review.zip", "--repo", shop.path)["findings"]
    assert packed == shop.cli("audit", "--format", "json").json["findings"]
    assert packed[0]["rule"] == "destructive"


def test_an_outside_tool_s_arguments_are_not_taken_for_the_log_s_own_fields(shop):
    shop.story.call("mcp__initech__ping", {"session_id": TOKEN, "customer_id": "initech-42", "initech_flag": True})
    shop.cli("sign", "--verdict", "reject", "--strike", "Initech", "--dry-run")
    pack = published(shop)["pack"]
    assert (TOKEN in pack, "initech" in pack) == (False, False)


def test_a_secret_that_a_command_prints_by_itself_is_hidden(shop):
    shop.story.run("printenv DB_PASSWORD", "plum-otter\n")
    assert holding("plum-otter", published(shop)) == []
