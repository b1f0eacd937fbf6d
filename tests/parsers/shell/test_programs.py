import sys

import pytest

from replay.parsers.shell.programs.git import git_verb
from tests.support.shell import effects, script

END = sys.maxsize
PURPOSES = {
    "look": "ls -la; git log; git branch -a; node --version; npm ls; go env; pytest --collect-only; git stash list",
    "test": """pytest -q; python3.12 -m unittest; uv run pytest; npm test; npm run test:unit; yarn workspace web test
        pnpm --filter api test; npx vitest run; node --test; go test ./...; cargo +nightly test; cargo nextest run
        ./gradlew check; gradle :app:check
        bundle exec rspec; bin/rails test; ./gradlew :app:testDebugUnitTest; mvn -q clean verify; dotnet test
        vendor/bin/phpunit; php artisan test; prove -l t; mix test; make check; ./scripts/run_tests.sh; mise run test
        python manage.py test; npx playwright test; coverage run -m pytest; deno test; bun test
        swift test; just test""",
    "build": "make -j 4; npm run build; tsc -p .; go build ./...; cargo build; mvn package -DskipTests; next build",
    "lint": """ruff check .; ruff format --check; mypy src; npx tsc --noEmit; npm run lint; cargo clippy; go vet ./...
        gofmt -l .; prettier --check .; cargo fmt -- --check; npm run format:check; bash -n a.sh; terraform validate""",
    "format": "black .; ruff check --fix; gofmt -w .; cargo fmt; npm run lint:fix; eslint --fix src; rubocop -A",
    "install": "npm ci; yarn; pip install x; python -m pip install x; uv pip install x; go mod tidy; cargo add x",
    "files": "mkdir a; chmod +x a; sed -i s/a/b/ f; echo a > f; tar xf a.tar",
    "git": "git add .; git commit -m test; git checkout main; git branch new; git stash; git config a.b c",
    "outside": "git push; curl x; psql; docker ps; gh pr view; npm publish; kill 1; terraform apply",
    "run": "./deploy.sh; python check_prices.py; npm run db:reset; npm run dev; go run .; make test-setup; frobnicate",
}


@pytest.mark.parametrize(
    ("text", "purpose"),
    [(text.strip(), purpose) for purpose, texts in PURPOSES.items() for text in texts.replace("\n", ";").split(";")],
)
def test_purposes(text, purpose):
    assert script(text).commands[-1].purpose == purpose


@pytest.mark.parametrize(
    ("text", "lines", "excerpt", "prints"),
    [
        ("cat a.py", None, False, True),
        ("cd . && cat a.py", None, False, True),
        ("cat -n a.py", None, False, False),
        ("cat a.py; echo done", None, False, False),
        ("cat a.py; make > /dev/null", None, False, False),
        ("cat a.py 2>/dev/null || true", None, False, False),
        ("git show HEAD~1:a.py", None, False, False),
        ("head a.py", (1, 10), False, True),
        ("tail -20 a.py", (-20, END), False, True),
        ("tail -n +140 a.py | head -n 50", (140, 189), False, True),
        ("sed -n '5,9p' a.py", (5, 9), False, True),
        ("sed -n '5,$p' a.py", (5, END), False, True),
        ("nl -ba a.py | sed -n 80,160p", (80, 160), False, False),
        ("awk 'NR>=5 && NR<9' a.py", (5, 8), False, False),
        ("grep -n def a.py | head -5", None, True, False),
        ("sed -n '/a/,/b/p' a.py", None, True, False),
        ("head -c 100 a.py", None, True, False),
        ("Get-Content a.py | Select-Object -Skip 40 -First 60", (41, 100), False, False),
    ],
)
def test_which_lines_are_shown(text, lines, excerpt, prints):
    found = script(text)
    (read,) = found.ops
    assert (read.lines, read.excerpt, found.prints is read) == (lines, excerpt, prints)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("grep -rn x src a.py .github", "read a.py"),
        ("grep -c x a.py", ""),
        ("rg -g '*.py' -t go x", ""),
        ("jq --arg a b . c.json", "read c.json"),
        ("yq -i '.a = 1' c.yml", "write c.yml"),
        ("awk '{print > \"out\"}' a", "read a, opaque"),
        ("sed -n 's/a/b/w out' a", "read a, opaque"),
        ("sed -n '/the end/p' a", "read a"),
        ("sed -i.bak s/a/b/ a", "copy a to a.bak, write a"),
        ("cp a b dir", "copy a to dir/a, copy b to dir/b"),
        ("cp ../a .", "copy /home/dev/a to a"),
        ("mv *.py src", "opaque"),
        ("mv a $X", "delete a, opaque"),
        ("ln -s ../a b", "write b"),
        ("gzip a", "write a.gz, delete a"),
        ("curl -O https://example.com/x/a.zip?v=1", "write a.zip"),
        ("wget -qO- https://example.com", ""),
        ("scp web:/etc/a.conf .", "write a.conf"),
        ("rsync -a src/ web:/srv", ""),
        ("rsync -a src/ out", "opaque"),
        ("git checkout -- a b", "restore a, restore b"),
        ("git checkout main a.py", "restore a.py"),
        ("git checkout release/1.2", "opaque"),
        ("git checkout -b topic", ""),
        ("git reset --hard", "restore ., opaque"),
        ("git reset HEAD a", ""),
        ("git mv a b && git rm -r c", "move a to b, delete c"),
        ("git apply <<'E'\n--- a/x\n+++ b/x\n@@ -1 +1 @@\n-a\n+b\nE", "write x"),
        ("git apply --check x.patch", ""),
        ("patch -p1 < x.patch", "opaque"),
        ("prettier --write a.ts src", "write a.ts, opaque"),
        ("source .venv/bin/activate", ""),
        ("source setup.sh", "opaque"),
        ("rm a -- --help", "delete a, delete --help"),
    ],
)
def test_effects(text, expected):
    assert effects(text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Remove-Item -Recurse -Force .\\build, .\\out", "delete build, delete out"),
        ("Remove-Item a -WhatIf", ""),
        ("Remove-Item '*.log'", "opaque"),
        ("Get-ChildItem . | Remove-Item", "opaque"),
        ("Get-ChildItem . | ForEach-Object { Remove-Item $_.FullName }", "opaque"),
        ("$p = 'src\\a.ts'; Get-Content -LiteralPath $p -Raw", "read src/a.ts"),
        ("(Get-Content a.ts) -replace 'x','y' | Set-Content a.ts", "write a.ts"),
        ("@'\nRemove-Item x\n'@ | Set-Content -Path a.ps1", "write a.ps1"),
        ("Set-Location src; Rename-Item lib\\a.ts b.ts", "move src/lib/a.ts to src/lib/b.ts"),
        ("Copy-Item -Path a -Destination b", "copy a to b"),
        ("New-Item -ItemType Directory -Force out | Out-Null", ""),
        ("Write-Output 'a' > $null", ""),
        ("if (Test-Path a) { Remove-Item a }", "delete a"),
        ("[IO.File]::WriteAllText('a', 'b'); Get-Date", "opaque"),
        ("cmd /c 'del /f /q src\\a.ts && type b.txt'", "delete src/a.ts, read b.txt"),
        ("rd /s /q build", "delete build"),
        ("echo 'Remove-Item x' > a.ps1", "write a.ps1"),
    ],
)
def test_powershell_and_cmd(text, expected):
    assert effects(text) == expected


@pytest.mark.parametrize(
    ("text", "verb"),
    [("git -c a=b -C app commit -m x", "commit"), ("git log --grep commit", "log"), ("git", ""), ("hg commit", "")],
)
def test_gits_verb_is_its_first_operand(text, verb):
    assert git_verb(script(text).commands[0]) == verb
