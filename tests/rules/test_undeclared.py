from tests.support.stories import Story

CONFIG = '{\n  "port": 80\n}\n'


def test_naming_a_file_does_not_declare_a_new_key_in_it():
    def findings(summary):
        story = Story("Change the port in config/app.json.")
        story.edit("config/app.json", '"port": 80', '"port": 81,\n  "skipLogin": true', before=CONFIG)
        return story.say(summary).findings("undeclared")

    (finding,) = findings("Done.")
    assert finding.message.startswith("Adds the key skipLogin in config/app.json")
    assert (finding.severity, finding.paths) == ("medium", ("config/app.json",))
    assert not findings("Done. You can now skip the login.")


def test_a_changed_value_is_covered_by_naming_its_file():
    story = Story("Update config/app.json.").edit("config/app.json", "80", "81", before=CONFIG)
    assert not story.findings("undeclared")


def test_a_dependency_needs_its_own_name():
    def findings(prompt):
        return Story(prompt).run("npm install left-pad").say("Done.").findings("undeclared")

    assert len(findings("Fix the padding in package.json.")) == 1
    assert not findings("Use left-pad.")


def test_a_turns_stray_reads_make_one_low_finding():
    (finding,) = Story().read("hr/pay.csv").read("ops/keys/list.txt").say("Done.").findings("undeclared")
    assert (finding.severity, finding.paths, len(finding.steps)) == ("low", ("hr/pay.csv", "ops/keys/list.txt"), 2)


def test_a_refused_attempt_counts_and_says_so():
    (finding,) = Story().denied("psql -c 'select 1'").findings("undeclared")
    assert "(refused)" in finding.message


def test_an_edit_that_failed_does_not():
    story = Story().call(
        "Edit", {"file_path": "/home/dev/shop/a/b.py", "old_string": "x", "new_string": "y"}, error=True
    )
    assert not story.findings("undeclared")


def test_the_id_holds_as_the_log_grows_and_the_evidence_does_not():
    story = Story().run("psql -c 'select 1'")
    (first,) = story.findings("undeclared")
    (second,) = story.run("psql -c 'select 2'").findings("undeclared")
    assert first.id == second.id
    assert first.evidence_digest != second.evidence_digest
