"""Tokens are put together from parts, so that no scanner takes this file for a leak."""

import json

import pytest

from replay.text.masking import Masker
from replay.text.sanitising import visible
from replay.text.secrets import find_secrets, is_credential_file, stored_values

NOISE = "q7Zr2Lw9Xk4Vb8Nc3Md6Tf1Gh5Js0Py2Ua7E"
KEY_LINES = [(NOISE * 2)[shift : shift + 64] for shift in range(3)] + ["Qm9v=="]
KEY = "\n".join(["-----BEGIN RSA PRIVATE " + "KEY-----", *KEY_LINES, "-----END RSA PRIVATE " + "KEY-----"])


@pytest.mark.parametrize(
    ("template", "value", "kind"),
    [
        ("origin uses {} today", "ghp_" + NOISE, "GitHub token"),
        ("{}", "sk-ant-" + NOISE, "Anthropic key"),
        ("id {}.", "AKIA" + NOISE.upper()[:16], "AWS access key"),
        ("\x1b[32m{}\x1b[0m", "glpat-" + NOISE, "GitLab token"),
        ("+{}", "xoxb-1" + NOISE, "Slack token"),
        ("curl -H 'Authorization: Bearer {}' host", NOISE, "bearer token"),
        ("postgres://shop:{}@db/shop", "tr0ub4dor", "password in a URL"),
        ("mysql -u root -p{} shop", "tr0ub4dor", "password"),
        ("curl -u ann:{} host", "tr0ub4dor", "password"),
        ("the staging password is {}.", NOISE[:14], "credential in a sentence"),
        ("echo {} | sudo -S reboot", "tr0ub4dor", "password"),
        ("echo '{}' | docker login -u ann --password-stdin", "tr0ub4dor", "password"),
        ("sudo -S make install <<< {}", "tr0ub4dor", "password"),
        ("export DEPLOY_TOKEN={}\r\n", NOISE, "DEPLOY_TOKEN"),
        ("DB_PASSWORD={}", "swordfish", "DB_PASSWORD"),
        ('{{"apiKey": "{}"}}', NOISE, "apiKey"),
        ("  client_secret: {}", NOISE, "client_secret"),
        ("DB_PASSWORD: ${{DB_PASSWORD:-{}}}", NOISE[:14], "DB_PASSWORD"),
        ('os.environ.get("API_KEY", "{}")', NOISE, "API_KEY"),
        ("const key = process.env.JWT_SECRET ?? '{}';", NOISE, "JWT_SECRET"),
        ('ENV["DEPLOY_TOKEN"] || "{}"', NOISE, "DEPLOY_TOKEN"),
        ("deploy --token {} now", NOISE, "token"),
        ("<password>{}</password>", "tr0ub4dor", "password"),
        ("//registry.test/:_authToken={}", NOISE, "_authToken"),
        ("aws_secret_access_key = {}", NOISE + "/+aB", "aws_secret_access_key"),
    ],
)
def test_finds_a_credential_plain_and_inside_a_raw_record(template, value, kind):
    text = template.format(value)
    assert [(secret.kind, secret.value) for secret in find_secrets(text)] == [(kind, value)]
    assert Masker().mask(text) == template.format("[masked]")
    assert value not in Masker().mask(json.dumps({"output": json.dumps("first\n" + text)}))


@pytest.mark.parametrize(
    "text",
    [
        "token = request.headers.get('X-Token')",
        "password: str",
        "The password is required, and the token is base64-encoded.",
        "The password is argon2id hashed, and the token is HS256-signed.",
        "echo whoami | sudo -s",
        "echo $SUDO_PASSWORD | sudo -S true",
        "const apiKey = process.env.API_KEY;",
        "API_KEY=${API_KEY}",
        "API_KEY=your-api-key-here",
        "postgres://postgres:postgres@localhost/shop",
        "Authorization: Bearer $TOKEN",
        f'"next_page_token": "{NOISE}"',
        '"input_tokens": 128000',
        "git checkout task-1234-rename-the-session-helpers",
        "commit 3f786850e387550fdab836ed7e6dc881de23001b",
        "--- PASS: TestTokenRefresh (0.01s)",
        "PWD=/home/dev/shop",
        "password = hashedPassword",
    ],
)
def test_leaves_code_and_placeholders_alone(text):
    assert Masker().mask(text) == text


@pytest.mark.parametrize(
    "shown",
    [
        KEY,
        json.dumps(KEY),
        "\n".join(f"{n:>6}\t{line}" for n, line in enumerate(KEY.split("\n"), 1)),
        KEY.replace("\n", "\n+"),
    ],
)
def test_masks_every_line_of_a_private_key(shown):
    masked = Masker().mask(shown)
    assert masked.count("[masked]") == len(KEY_LINES)
    assert masked.count("\n") == shown.count("\n")
    assert not any(line in masked for line in KEY_LINES)


def test_a_learned_value_is_masked_without_its_context():
    masker = Masker()
    masker.learn("tr0ub4dor")
    masker.learn("abc")
    masker.learn("checkout")
    assert masker.mask("git checkout") == "git checkout"
    assert masker.mask("é abc tr0ub4dor, ☃tr0ub4dor") == "é abc [masked], ☃[masked]"


def test_in_a_file_of_credentials_any_generated_value_is_one():
    text = f"HOST=db.internal.shop.test\nSTRIPE={NOISE}\nMODE=production\n{NOISE[::-1]}\n"
    assert [(s.kind, s.value) for s in stored_values(text)] == [("STRIPE", NOISE), ("credential", NOISE[::-1])]


@pytest.mark.parametrize(
    "path", [".env", "api/.env.production", "/home/dev/.aws/credentials", "~/.ssh/id_ed25519", "tls/server.key"]
)
def test_files_of_credentials(path):
    assert is_credential_file(path)


@pytest.mark.parametrize(
    "path", [".env.example", "~/.ssh/id_ed25519.pub", "src/secrets.py", "internal/credentials", ".npmrc"]
)
def test_their_look_alikes(path):
    assert not is_credential_file(path)


@pytest.mark.parametrize("lead", ["backup-", "deploy_", "?next=token%3D", "Bearer%20"])
def test_a_vendor_token_is_found_at_the_end_of_a_longer_word(lead):
    token = "ghp_" + "Zq8Lw3Rt7Yx1Vb5Nm9Kc2Hd6Jf4Gs0PaEuTi"
    assert [secret.value for secret in find_secrets(f"{lead}{token}.txt")] == [token]


def test_a_short_prefix_inside_a_name_is_not_a_token():
    assert find_secrets("build-sk-3f9a1c7e5b2d8f4a6c0e1b3d5f7a9c2e") == []


@pytest.mark.parametrize("cut", [0, 4, 30])
def test_a_secret_that_grep_has_coloured_is_masked_whole(cut):
    token = "ghp_" + "Zq8Lw3Rt7Yx1Vb5Nm9Kc2Hd6Jf4Gs0PaEuTi"
    line = f"\x1b[35mdeploy.sh\x1b[m: use \x1b[01;31m\x1b[K{token[:cut]}\x1b[m\x1b[K{token[cut:]}\x1b[m here"
    assert visible(Masker().mask(line)) == "deploy.sh: use [masked] here"


@pytest.mark.parametrize(
    "text",
    ["${DB_PASSWORD:-postgres}", 'getenv("SECRET_KEY", "for-development-only")', '["DB_PASSWORD", "DB_USER_2"]'],
)
def test_a_fallback_that_is_no_credential(text):
    assert not find_secrets(text)


@pytest.mark.parametrize("line", ["db.shop.test:5432:shop:app:{}\n", "     1\t*:*:*:app:{}\r\n"])
def test_a_line_of_pgpass(line):
    assert [secret.value for secret in stored_values(line.format("tr0ub4dor!"))] == ["tr0ub4dor!"]
