import pytest

from tests.support.cli import replay
from tests.support.histories import Project


def search(*arguments):
    return replay("search", *arguments, "--format", "json").json


def hits(*arguments):
    return [[(hit["kind"], hit["step"]) for hit in each["hits"]] for each in search(*arguments)["results"]]


def test_a_question_finds_the_task_before_a_passing_mention(project):
    project.story("Tidy up.").run("grep -rn 'webhook retry' src").say("Done.").save()
    project.story("Stop webhooks being retried for ever.").say("Done.").save()
    project.story("Rename the cart.").say("Done.").save()
    assert hits("how did we retry the webhook before?") == [[("task", 1)], [("command", 2)]]
    assert hits("webhook", "--kind", "command") == [[("command", 2)]]
    assert hits("webhook", "--limit", "1") == [[("task", 1)]]


def test_reasons_decisions_and_notes_are_found_once_and_outlive_the_log(tmp_path, monkeypatch):
    project = Project(tmp_path / "shop", {"requirements.txt": "flask\n"})
    monkeypatch.chdir(project.path)
    story = project.story("Speed up the pages.").say("I will add redis to requirements.txt because memcached evicts.")
    log = project.change(story, "requirements.txt", "flask\n", "flask\nredis\n").say("Done.").save()
    replay("note", log, "--step", "4", "-m", "Operations agreed on Tuesday.")
    assert hits("tuesday") == [[("note", 4)]]
    replay("sign", log, "--verdict", "request-changes", "-m", "Pin the version.")
    for _ in ("with the log", "without it"):
        assert sorted(hits("memcached")[0]) == [("decision", 4), ("reason", 4)]
        assert (hits("tuesday"), hits("pinned")) == ([[("note", 4)]], [[("note", None)]])
        log.unlink(missing_ok=True)
    assert ".replay/audits/" in search("tuesday")["results"][0]["hits"][0]["source"]


def test_phrases_parts_of_words_and_some_of_the_words(project):
    project.story("Limit the rate of parseInvoiceHeader. 修复登录问题").say("Done.").save()
    assert hits('"the rate"') == hits("InvoiceHead") == hits("登录") == [[("task", 1)]]
    assert hits('"rate limit"') == []
    assert (search("rate limit")["partial"], search("rate zebra")["partial"]) == (False, True)


@pytest.mark.parametrize("words", ['"cart', "cart AND", "cart*", "NEAR(cart", "text:cart", "(cart) ^", "cart\udcff \0"])
def test_words_are_never_query_syntax(project, words):
    project.story("Text: cart, near cart.").say("Done.").save()
    assert replay("search", words).code == 0
    assert replay("search", f"cart {words}").out.count("Text: cart") == 2


def test_other_repositories_only_when_asked(project, tmp_path):
    project.story().say("Done.").save()
    other = Project(tmp_path / "till")
    other.story("Round the tax.").say("Done.").save()
    assert hits("tax", "--all") == hits("tax", "--repo", other.path) == [[("task", 1)]]
    assert replay("search", "tax").err == "No session mentions that. Try --all for every repository on this machine.\n"
