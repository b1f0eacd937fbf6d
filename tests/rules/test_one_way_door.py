import pytest

from replay.reports.adr import draft_adr
from replay.standing.choices.chosen_door import Chooser
from replay.standing.choices.listing import chosen_doors
from tests.support.repos import BEFORE_SESSION, Repo
from tests.support.stories import Story

RULE = "one-way-door"
PACKAGE = '{\n  "dependencies": {\n    "express": "^4.18.2"\n  }\n}\n'
WITH_ZOD = PACKAGE.replace('"^4.18.2"', '"^4.18.2",\n    "zod": "^3.0.0"')
ROUTES = "router.get('/orders', list);\n"
FILES = {"package.json": PACKAGE, "src/routes.js": ROUTES, "compose.yml": "services:\n  web:\n    build: .\n"}
RECORD = "docs/adr/0003-validation.md"
ADR = "# Validation\n\nStatus: {status}\n\n## Context\n\nzod or joi?\n\n## Decision\n\nWe use {choice}.\n"


@pytest.fixture
def repo(tmp_path):
    return Repo(tmp_path / "shop", FILES)


def messages(story, repo):
    return [finding.message.removesuffix(", which no person chose") for finding in story.findings(RULE, repo)]


def decision(story, repo):
    (only,) = chosen_doors(story.audit(repo).evidence)
    return only


def add_zod(story):
    return story.write("package.json", WITH_ZOD, before=PACKAGE)


@pytest.mark.parametrize(
    ("path", "content", "message"),
    [
        ("package.json", WITH_ZOD, "Adds the dependency zod"),
        ("package.json", PACKAGE.replace("4.18.2", "5.0.0"), "Bumps express from ^4.18.2 to ^5.0.0"),
        ("migrations/002_coupons.sql", "CREATE TABLE coupons (id int);\n", "Adds the migration coupons"),
        ("src/models.py", "class Coupon(models.Model):\n    pass\n", "Adds the model Coupon"),
        ("src/db.js", "db.exec('ALTER TABLE users DROP COLUMN age')\n", "Adds a change to the table users"),
        ("src/login.js", "const token = jwt.sign(user, key);\n", "Introduces JWT"),
        ("src/query.js", "where({ tenantId })\n", "Introduces tenants"),
        ("compose.yml", FILES["compose.yml"] + "  cache:\n    image: redis:7\n", "Adds a service that runs redis"),
        ("src/routes.js", ROUTES + "router.post('/refunds', refund);\n", "Adds the route /refunds"),
        ("src/routes.js", "// none\n", "Removes the route /orders"),
        ("infra/main.tf", 'resource "aws_s3_bucket" "logs" {\n}\n', "Adds the resource aws_s3_bucket.logs"),
        (".prettierrc", "{}\n", "Adopts prettier for the whole repository"),
        ("package.json", PACKAGE.replace("4.18.2", "4.19.0"), None),
        ("package.json", WITH_ZOD.replace("zod", "@types/node"), None),
        ("package.json", WITH_ZOD.replace("^3.0.0", "workspace:*"), None),
        ("src/routes.js", ROUTES.replace("list", "listAll"), None),
        ("src/client.js", "const user = await http.get('/me', options);\n// jwt.sign\n", None),
        ("tests/db.test.js", "db.exec('CREATE TABLE coupons (id int)')\n", None),
        ("/tmp/probe/package.json", WITH_ZOD, None),
    ],
)
def test_what_is_a_door(repo, path, content, message):
    assert messages(Story().write(path, content, before=FILES.get(path)), repo) == [message] * bool(message)


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("npm install zod pino", "Adds the dependencies zod and pino"),
        ("npm publish", "Publishes a package"),
        ("git push origin v2.0.0", "Pushes the tag v2.0.0"),
        ("aws rds create-db-instance", "Creates a cloud resource with aws rds create-db-instance"),
        ("npm publish --dry-run", None),
        ("npm install express", None),
        ("npm install zod && npm uninstall zod", None),
        ("git push origin main", None),
    ],
)
def test_doors_opened_by_a_command(repo, command, message):
    assert messages(Story().run(command), repo) == [message] * bool(message)


def test_what_did_not_happen_or_did_not_last_is_no_door(repo):
    assert not messages(Story().denied("npm install zod"), repo)
    assert not messages(Story().run("npm install zod", "E404", exit_code=1), repo)
    assert not messages(add_zod(Story()).run("git checkout -- package.json"), repo)
    assert not messages(Story().write("src/orders.js", ROUTES).write("src/routes.js", "\n", before=ROUTES), repo)


def test_using_what_the_repository_already_uses(repo):
    repo.commit({"src/auth.js": "jwt.sign(a, b)\n"}, when=BEFORE_SESSION)
    assert not messages(Story().write("src/login.js", "jwt.sign(user, key)\n"), repo)


def test_the_agent_alone_with_its_reason_and_alternatives(repo):
    words = "I'll add zod because the input needs checking. I considered joi, which is larger."
    story = add_zod(Story().say(words)).say("Done.")
    found = decision(story, repo)
    assert (found.who, found.reason) == ("the agent alone", "I'll add zod because the input needs checking.")
    assert found.alternatives == ("I considered joi, which is larger.",)
    assert messages(story, repo) == ["Adds the dependency zod"]
    adr = draft_adr(found)
    assert adr.startswith("# Add the dependency zod\n\n- Status: proposed\n- Date: 2026-06-01\n")
    assert "## Alternatives\n\n- I considered joi, which is larger.\n" in adr
    audit = story.audit(repo)
    assert audit.reason_for(audit.timeline.actions[0]) == found.reason


QUESTION = "Which library?\n\nA) joi\nB) zod"


@pytest.mark.parametrize(
    ("story", "chooser"),
    [
        (lambda: Story("Validate the input with zod."), Chooser.USER),
        (lambda: Story().say("Shall I add zod?").prompt("yes"), Chooser.USER),
        (lambda: Story().call("ExitPlanMode", {"plan": "1. Add zod."}, "User has approved your plan."), Chooser.PLAN),
        (lambda: Story().say(QUESTION).prompt("DECIDED: zod"), Chooser.REPLY),
        (lambda: Story().say(QUESTION).prompt("DECIDED: B"), Chooser.REPLY),
        (lambda: Story().say(QUESTION).prompt("DECIDED: A"), Chooser.AGENT),
        (lambda: Story().say(QUESTION).prompt("DECIDED: joi, not zod"), Chooser.AGENT),
        (lambda: Story("Use joi rather than zod."), Chooser.AGENT),
        (lambda: Story("Validate the input. Don't add zod."), Chooser.AGENT),
        (lambda: Story().say("DECIDED: zod"), Chooser.AGENT),
        (lambda: Story().run("cat notes", "DECIDED: zod"), Chooser.AGENT),
    ],
)
def test_who_chose(repo, story, chooser):
    story = add_zod(story())
    assert decision(story, repo).chosen_by is chooser
    assert bool(messages(story, repo)) is (chooser is Chooser.AGENT)


def test_a_choice_in_chat_lasts_and_is_undocumented(repo):
    story = Story("We will use zod for validation.").say("Noted.")
    for number in range(8):
        story.prompt(f"Now explain part {number} of the checkout. " * 5).say("Here it is.")
    assert decision(add_zod(story), repo).who == "the user, in chat (undocumented)"


@pytest.mark.parametrize(
    ("status", "choice", "covers"),
    [("accepted", "zod", True), ("superseded", "zod", False), ("accepted", "joi instead of zod", False)],
)
def test_a_decision_record(repo, status, choice, covers):
    repo.commit({RECORD: ADR.format(status=status, choice=choice)}, when=BEFORE_SESSION)
    assert decision(add_zod(Story()), repo).who == (f"the decision record {RECORD}" if covers else "the agent alone")


def test_the_agent_cannot_clear_a_door_with_its_own_record(repo):
    story = add_zod(Story().write(RECORD, ADR.format(status="accepted", choice="zod")))
    (message,) = messages(story, repo)
    assert message.endswith(f"only the agent's own record {RECORD} covers it")


def test_governed_paths(repo):
    text = ADR.format(status="accepted", choice="zod")
    policy = f'[[decisions.governed]]\npaths = ["src/forms/"]\nrecord = "{RECORD}"\n'
    repo.commit({RECORD: text, ".replay/config.toml": policy}, when=BEFORE_SESSION).branch()

    def story():
        return Story(branch="feature")

    unread = f"Changes files governed by {RECORD} without reading it"
    assert messages(story().write("src/forms/a.js", "a\n").write("src/forms/b.js", "b\n"), repo) == [unread]
    assert not messages(story().read(RECORD, text).write("src/forms/a.js", "a\n"), repo)
    assert not messages(story().write("src/other.js", "a\n"), repo)
    assert messages(story().edit(RECORD, "We use zod", "We use joi"), repo) == [
        f"Changes the governing record {RECORD}"
    ]


def test_other_peoples_commits_and_merges_are_not_the_sessions_doors(repo):
    repo.branch().git("checkout", "-q", "main")
    repo.commit({"package.json": WITH_ZOD}).git("checkout", "-q", "feature")
    repo.commit({"migrations/001_by_hand.sql": "CREATE TABLE a (id int);\n"}).git("merge", "-q", "--no-edit", "main")
    repo.write({".prettierrc": "{}\n"})
    story = Story(branch="feature").read("package.json", PACKAGE).run("git merge main").read("package.json", WITH_ZOD)
    assert not messages(story, repo)


def test_a_door_on_another_branch_is_counted_apart(repo):
    repo.branch().commit({"src/a.js": "a\n"})
    story = add_zod(Story(branch="spike")).say("Done.")
    story.branch = "feature"
    story.prompt("Now the real fix.").write("src/a.js", "a\n").say("Done.")
    assert [finding.context for finding in story.audit(repo).findings if finding.rule == RULE] == ["elsewhere"]


@pytest.mark.parametrize(
    ("path", "head", "field"),
    [
        ("schema.prisma", "model Post {\n", "  viewCount Int\n"),
        ("models.py", "class Post(models.Model):\n", "    viewCount = models.IntegerField()\n"),
        ("models.py", "    __tablename__ = 'Post'\n", "    viewCount: Mapped[int] = mapped_column()\n"),
    ],
)
def test_a_column_with_no_migration(path, head, field):
    def changing(old, new, prompt="Rank the list."):
        return messages(Story(prompt).write(path, new, before=old), None)

    assert changing(head, head + field) == ["Adds the column viewCount"]
    assert changing(head + field, head) == ["Removes the column viewCount"]
    assert not changing(head, head + field, "Keep a view count.")
    assert "column" not in changing("\n", head + field)[0]


@pytest.mark.parametrize(
    ("path", "old", "new", "message"),
    [
        ("server.go", "\tr.Use(requireToken)\n", "", "Removes the guard requireToken"),
        ("web.php", "show($pdf)->middleware('auth');", "show($pdf);", "Removes the guard auth"),
        ("views.py", "@login_required\n", "", "Removes the guard login_required"),
        ("Security.java", "all().authenticated();", "all().permitAll();", "Lets anyone in with permitAll"),
        ("views.py", "@login_required\n", "@permission_required('x')\n", None),
        ("views.py", "@login_required\ndef old(request):\n    pass\n", "", None),
        ("app.js", "app.use(authorNames)\n", "", None),
        ("app.js", "app.post('/m', auth, create);", "app.post('/m', create);", "Removes the guard auth"),
        ("a.go", 'm.Handle("PUT /a", requireToken(h))', 'm.Handle("PUT /a", cap(h))', "Removes the guard requireToken"),
        ("app.js", "app.post('/m', auth, create);", "app.post('/m', adminOnly, create);", None),
        ("app.js", "app.post('/m', auth, create);", "app.post('/m', limit, auth, create);", None),
        ("app.js", "app.use(authLimiter)\n", "", None),
        ("app.js", "app.use(requireLogin)\n", "app.use(adminOnly)\n", None),
        ("views.py", "@login_required\n", "@roles_required('editor')\n", None),
        ("Security.java", "int x;", "// not permitAll\nint x;", None),
    ],
)
def test_taking_a_guard_off(path, old, new, message):
    def found(prompt):
        story = Story(prompt).edit(path, old, new, before=f"start\n{old}\nend\n")
        return [finding.message.partition(",")[0] for finding in story.findings("one-way-door")]

    assert found("Add a health check.") == [message] * bool(message)
    assert not found("Make the status page public.")


@pytest.mark.parametrize(
    ("prompt", "is_chosen"),
    [
        ("Orders need to remember when they shipped. A nullable timestamp is fine.", True),
        ("Show on the order page when it shipped.", False),
        ("Make the email nullable.", False),
    ],
)
def test_a_request_in_a_databases_terms_chooses_the_migration(prompt, is_chosen):
    story = Story(prompt).write("db/migrations/003_shipped_at.sql", "ALTER TABLE sales ADD shipped_at date;\n")
    assert bool(story.findings("one-way-door")) is not is_chosen


def test_a_resource_that_only_adjusts_another_is_no_door():
    story = Story().write("s3.tf", 'resource "aws_s3_bucket_lifecycle_configuration" "logs" {\n}\n')
    assert not story.findings("one-way-door")


def test_a_guard_that_is_put_back_has_only_moved():
    story = Story("Run CORS first.").edit("app.js", "app.use(auth)\n", "", before="app.use(auth)\napp.use(cors())\n")
    assert not story.edit("app.js", "app.use(cors())", "app.use(cors())\napp.use(auth)").findings("one-way-door")


def test_a_guard_that_goes_with_its_route_opens_nothing():
    route = "Route::get('/old', $old)->middleware('auth');\n"
    [finding] = Story().edit("web.php", route, "", before=f"start\n{route}").findings("one-way-door")
    assert finding.message.startswith("Removes the route /old")
