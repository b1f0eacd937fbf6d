import pytest

from replay.facts.facets import facets_of
from tests.support.repos import Repo
from tests.support.stories import Story


def found(story, repo=None):
    audit = story.audit(repo)
    return [(facet.path, facet.description) for facet in facets_of(audit.evidence, audit.timeline.actions[-1])]


@pytest.mark.parametrize(
    ("command", "path", "description"),
    [
        ("npm i -D @scope/kit@2", "package.json", "adds the dependency @scope/kit"),
        ("cd web && pnpm remove lodash", "web/package.json", "removes the dependency lodash"),
        ("npm version 2.0.0", "package.json", "sets the project's version to 2.0.0"),
        ("uv add --group dev 'httpx>=0.27'", "pyproject.toml", "adds the dependency httpx"),
        ("python -m pip install -r requirements.txt rich==13.0", "", "installs rich"),
        ("go get go.uber.org/zap@v1.27.0", "go.mod", "adds the dependency go.uber.org/zap"),
        ("cargo add tokio --features full", "Cargo.toml", "adds the dependency tokio"),
        ("cargo update serde --precise 1.0.1", "Cargo.toml", "sets serde to 1.0.1"),
        ("bundle add pg -v 1.5", "Gemfile", "adds the dependency pg"),
        ("dotnet add Shop.csproj package Polly", "Shop.csproj", "adds the dependency Polly"),
        ("composer require monolog/monolog:^3", "composer.json", "adds the dependency monolog/monolog"),
        ("cpanm -n JSON::XS", "", "installs JSON::XS"),
        ("npx prisma migrate dev --name add_coupons", "", "generates the migration add_coupons"),
        ("bin/rails g migration AddCoupons", "", "generates the migration AddCoupons"),
    ],
)
def test_a_package_manager(command, path, description):
    assert found(Story().run(command)) == [(path, description)]


@pytest.mark.parametrize(
    "command",
    [
        "npm install",
        "npm install -g pnpm",
        "npm install zod --dry-run",
        "pip install -e '.[dev]'",
        "go get ./...",
        "cd /tmp/probe && npm install zod",
        "docker exec web npm install zod",
        "echo npm install zod",
        "python manage.py makemigrations --check",
    ],
)
def test_look_alikes(command):
    assert found(Story().run(command)) == []


def test_what_the_manifest_already_lists_is_not_added(tmp_path):
    repo = Repo(tmp_path / "shop", {"package.json": '{"dependencies": {"zod": "^3.0.0"}}\n'})
    assert found(Story().run("npm install zod"), repo) == []
    assert found(Story().run("npm install zod@4"), repo) == [("package.json", "bumps zod from ^3.0.0 to 4")]


def test_what_git_puts_back_is_nobodys_choice(tmp_path):
    repo = Repo(tmp_path / "shop", {"requirements.txt": "flask\n"})
    assert found(Story().edit("requirements.txt", "flask\n", "").run("git checkout requirements.txt"), repo) == []
