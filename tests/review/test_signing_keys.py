"""`sign` uses the key that git would, and agrees with `verify` about it."""

import subprocess

import pytest

from tests.support.signoffs import Shop, make_key


def public(key):
    return " ".join(key.with_suffix(".pub").read_text().split()[:2])


@pytest.mark.parametrize(
    ("listing", "uses_certificate", "counts"),
    [
        ('me@example.com namespaces="git" {key}', False, False),
        ('me@example.com valid-before="20200101" {key}', False, False),
        ('home@example.com namespaces="git" {key}\nme@example.com namespaces="replay-*" {key}', False, True),
        ("# me@example.com {key}", False, False),
        ("*@example.com cert-authority {authority}", True, True),
        ("*@example.org cert-authority {authority}", True, False),
    ],
)
def test_sign_warns_exactly_when_verify_will_not_count_it(tmp_path, first, listing, uses_certificate, counts):
    authority = make_key("authority")
    subprocess.run(
        ["ssh-keygen", "-q", "-s", authority, "-I", "me", "-n", "me@example.com", f"{first}.pub"], check=True
    )
    signers = listing.format(key=public(first), authority=public(authority)) + "\n"
    shop = Shop(tmp_path / "shop", policy="require_signature = true", signers=signers)
    outcome = shop.cli("sign", "--verdict", "approve", "--key", f"{first}-cert.pub" if uses_certificate else first)
    assert (outcome.code, "will not count" not in outcome.err, shop.commit().verify()["passed"]) == (0, counts, counts)


@pytest.mark.parametrize("setting", ["user.signingkey", "gpg.ssh.defaultKeyCommand"])
def test_a_key_that_only_git_s_signing_program_can_use(shop, first, home, setting):
    program = home / "signer"
    program.write_text(f'#!/bin/sh\nexec ssh-keygen -Y sign -n "$4" -f {first} "$7"\n')
    program.chmod(0o755)
    shop.git("config", "gpg.format", "ssh")
    shop.git("config", "gpg.ssh.program", "~/signer")
    shop.git("config", setting, public(first) if setting == "user.signingkey" else f"echo key::{public(first)}")
    shop.sign()
    assert shop.verify()["records"][0]["signer"]["fingerprint"].startswith("SHA256:")


@pytest.mark.parametrize(("program", "cause"), [("absent-signer", "was not found"), ("true", "true could not sign")])
def test_a_signing_program_that_fails_is_named(shop, first, program, cause):
    for name, value in (("gpg.format", "ssh"), ("gpg.ssh.program", program), ("user.signingkey", public(first))):
        shop.git("config", name, value)
    code, _, err = shop.cli("sign", "--verdict", "reject")
    assert (code, cause in err, shop.records) == (2, True, [])
