import pytest

from replay.facts.facets import facets_of
from tests.support.stories import Story

PACKAGE = """{
  "name": "shop",
  "version": "1.0.0",
  "dependencies": {
    "express": "^4.18.2"
  }
}
"""
PYPROJECT = '[project]\nname = "shop"\nrequires-python = ">=3.11"\ndependencies = [\n  "flask>=2",\n]\n'
GO = "module example.com/shop\n\ngo 1.22\n\nrequire (\n\tgithub.com/lib/pq v1.10.0\n)\n"
CARGO = '[package]\nname = "shop"\n\n[dependencies]\nserde = "1.0"\n'
POM = """<project>
  <dependencies>
    <dependency>
      <artifactId>guava</artifactId>
      <version>32.0</version>
    </dependency>
  </dependencies>
</project>
"""
GRADLE = "dependencies {\n  implementation 'com.google.guava:guava:32.0'\n}\n"
CSPROJ = '<Project>\n  <PackageReference Include="Dapper" Version="2.0.0" />\n</Project>\n'
COMPOSER = '{\n  "require": {\n    "monolog/monolog": "^2.0"\n  }\n}\n'
TERRAFORM = 'terraform {\n  required_providers {\n    aws = {\n      version = "~> 4.0"\n    }\n  }\n}\n'
WORKFLOW = "jobs:\n  ci:\n    steps:\n      - uses: actions/checkout@v4\n      - name: Test\n        run: npm test\n"
CI = ".github/workflows/ci.yml"
EDITS = [
    ("package.json", PACKAGE, '"^4.18.2"', '"^4.18.2",\n    "zod": "^3.0.0"', "adds the dependency zod"),
    ("package.json", PACKAGE, '"express": "^4.18.2"', '"express": "^5.0.0"', "bumps express from ^4.18.2 to ^5.0.0"),
    (
        "package.json",
        PACKAGE,
        '"version": "1.0.0"',
        '"version": "1.1.0"',
        "bumps the project's version from 1.0.0 to 1.1.0",
    ),
    (
        "pyproject.toml",
        PYPROJECT,
        '  "flask>=2",\n',
        '  "flask>=2",\n  "httpx[http2]>=0.27",\n',
        "adds the dependency httpx",
    ),
    (
        "pyproject.toml",
        PYPROJECT,
        'requires-python = ">=3.11"',
        'requires-python = ">=3.9"',
        "downgrades python from >=3.11 to >=3.9",
    ),
    ("requirements.txt", "flask==2.0\nsix\n", "six\n", "", "removes the dependency six"),
    ("go.mod", GO, "v1.10.0\n", "v1.10.0\n\tgo.uber.org/zap v1.27.0\n", "adds the dependency go.uber.org/zap"),
    ("go.mod", GO, "go 1.22", "go 1.23", "bumps go from 1.22 to 1.23"),
    ("Cargo.toml", CARGO, 'serde = "1.0"\n', 'serde = "1.0"\ntokio = { version = "1" }\n', "adds the dependency tokio"),
    (
        "Gemfile",
        "gem 'rails', '~> 7.0'\n",
        "gem 'rails', '~> 7.0'",
        "gem 'rails', '~> 8.0'",
        "bumps rails from ~> 7.0 to ~> 8.0",
    ),
    (
        "pom.xml",
        POM,
        "<artifactId>guava</artifactId>\n      <version>32.0</version>",
        "<artifactId>guava</artifactId>\n      <version>33.0</version>",
        "bumps guava from 32.0 to 33.0",
    ),
    ("build.gradle", GRADLE, "}", '  implementation("io.ktor:ktor-client:2.3")\n}', "adds the dependency ktor-client"),
    (
        "Shop.csproj",
        CSPROJ,
        "</Project>",
        '  <PackageReference Include="Polly" Version="8.0.0" />\n</Project>',
        "adds the dependency Polly",
    ),
    (
        "composer.json",
        COMPOSER,
        '"monolog/monolog": "^2.0"',
        '"monolog/monolog": "^3.0"',
        "bumps monolog/monolog from ^2.0 to ^3.0",
    ),
    (
        "cpanfile",
        "requires 'Moo';\n",
        "requires 'Moo';\n",
        "requires 'Moo';\nrequires 'JSON::XS', '4.0';\n",
        "adds the dependency JSON::XS",
    ),
    ("Dockerfile", "FROM node:20 AS build\n", "FROM node:20", "FROM node:22", "bumps node from 20 to 22"),
    (
        "main.tf",
        TERRAFORM,
        'aws = {\n      version = "~> 4.0"',
        'aws = {\n      version = "~> 5.0"',
        "bumps aws from ~> 4.0 to ~> 5.0",
    ),
    (".nvmrc", "20\n", "20", "22", "bumps node from 20 to 22"),
    ("config/app.json", '{\n  "port": 80\n}\n', '"port": 80', '"port": 80,\n  "debug": true', "adds the key debug"),
    ("config/app.yml", "db:\n  pool: 5\n", "  pool: 5", "  pool: 50", "changes the key pool from 5 to 50"),
    (".env", "DB_PASSWORD=1234\n", "DB_PASSWORD=1234", "DB_PASSWORD=5678", "changes the key DB_PASSWORD"),
    (CI, WORKFLOW, "      - name: Test\n        run: npm test\n", "", "removes the CI step Test"),
    (
        "tests/test_a.py",
        "def test_a():\n    f()\n",
        "def test_a",
        "@pytest.mark.xfail\ndef test_a",
        "skips the test test_a",
    ),
    ("a.test.js", "it('adds', f)\n", "it('adds'", "it.skip('adds'", "skips the test adds"),
    ("a.test.js", "it('adds', f)\n", "it('adds'", "it.only('adds'", "runs only the test adds"),
    ("a.test.js", "xit('adds', f)\n", "xit('adds'", "it('adds'", "stops skipping the test adds"),
    (
        "a_test.go",
        "func TestA(t *T) {\n}\n",
        "func TestA(t *T) {\n",
        "func TestA(t *T) {\n\tt.Skip()\n",
        "skips the test TestA",
    ),
    ("src/lib.rs", "#[test]\nfn adds() {}\n", "fn adds", "#[ignore]\nfn adds", "skips the test adds"),
    (
        "spec/a_spec.rb",
        "it 'adds' do\nend\n",
        "it 'adds' do\n",
        "it 'adds' do\n  skip 'later'\n",
        "skips the test adds",
    ),
    ("CartTest.java", "@Test\nvoid adds() {}\n", "void adds", "@Disabled\nvoid adds", "skips the test adds"),
    (
        "CartTests.cs",
        "[Fact]\npublic void Adds() {}\n",
        "[Fact]\npublic void Adds",
        '[Fact(Skip = "x")]\npublic void Adds',
        "skips the test Adds",
    ),
    (
        "tests/ATest.php",
        "function testA() {\n}\n",
        "function testA() {\n",
        "function testA() {\n$this->markTestSkipped();\n",
        "skips the test testA",
    ),
    ("t/a.t", "use Test::More;\n", ";\n", ";\nplan skip_all => 'later';\n", "skips a test"),
]


def said(story):
    audit = story.audit()
    return [facet.description for facet in facets_of(audit.evidence, audit.timeline.actions[-1])]


@pytest.mark.parametrize("seen", ["whole", "crlf", "fragment"])
@pytest.mark.parametrize(("path", "before", "old", "new", "description"), EDITS, ids=[edit[-1] for edit in EDITS])
def test_an_edit(path, before, old, new, description, seen):
    before = {"whole": before, "crlf": "\ufeff" + before.replace("\n", "\r\n"), "fragment": None}[seen]
    assert said(Story().edit(path, old, new, before=before)) == [description]


@pytest.mark.parametrize(
    ("path", "before", "after"),
    [
        ("package.json", PACKAGE, PACKAGE.replace("  ", "    ")),
        ("pyproject.toml", PYPROJECT, PYPROJECT + '# "httpx",\n'),
        ("go.mod", GO, GO.replace(")", "\tgolang.org/x/sys v0.1.0 // indirect\n)")),
        ("package-lock.json", PACKAGE, PACKAGE.replace("4.18", "5.0")),
        ("tests/fixtures/package.json", PACKAGE, PACKAGE.replace("4.18", "5.0")),
        ("locales/en.json", '{"a": "b"}', '{"a": "b", "c": "d"}'),
        ("a_test.go", "func TestA(t *T) {\n}\n", "func TestA(t *T) {\n\tif testing.Short() {\n\t\tt.Skip()\n\t}\n}\n"),
        ("tests/test_a.py", "def test_a():\n    f()\n", "def test_a():\n    skip = f(skip=1)  # skip\n"),
    ],
)
def test_look_alikes(path, before, after):
    assert said(Story().write(path, after, before=before)) == []


@pytest.mark.parametrize(
    ("path", "name"),
    [
        ("shop/migrations/0007_add_coupons.py", "add_coupons"),
        ("db/migrate/20260101120000_add_coupons.rb", "add_coupons"),
        ("prisma/migrations/20260101_add_coupons/migration.sql", "add_coupons"),
        ("src/main/resources/db/V2__add_coupons.sql", "add_coupons"),
        ("shop/migrations/__init__.py", None),
    ],
)
def test_a_new_migration(path, name):
    assert said(Story().write(path, "x\n")) == [f"adds the migration {name}"] * bool(name)


def test_an_edit_made_in_the_shell():
    story = Story().read("package.json", PACKAGE).run("sed -i 's/4.18.2/5.0.0/' package.json")
    assert said(story) == ["bumps express from ^4.18.2 to ^5.0.0"]


@pytest.mark.parametrize("path", ["migrations/013_coupons.sql", ".github/workflows/ci.yml"])
def test_removing_a_file_that_was_moved_away_changes_nothing(path):
    assert said(Story().run(f"mv {path} {path}.old").run(f"git rm {path}")) == []
