import json

import pytest

from tests.support.risks import risks, said
from tests.support.stories import Story


@pytest.mark.parametrize(
    ("command", "description"),
    [
        ("python3 -c \"import shutil; shutil.rmtree('src')\"", "deletes src"),
        ("python3 - <<EOF\nold = Path('data') / 'raw'\nshutil.rmtree(old)\nEOF", "deletes data/raw"),
        ("python3 -c \"Path('shop.db').unlink()\"", "deletes shop.db"),
        ("python3 -c \"subprocess.run(['git', 'reset', '--hard'])\"", "discards every uncommitted change"),
        ("python3 -c \"connect('shop.db').execute('DROP TABLE orders')\"", "drops the table orders"),
        ("node -e \"require('fs').rmSync('src', {recursive: true})\"", "deletes src"),
        ("node -e \"execSync('rm -rf src')\"", "deletes src"),
        ("python manage.py shell -c 'Order.objects.all().delete()'", "deletes every record of a table or collection"),
        ("bin/rails runner 'Order.delete_all'", "deletes every record of a table or collection"),
    ],
)
def test_reads_inline_code(command, description):
    assert said(command) == [description]


@pytest.mark.parametrize(
    "code",
    [
        "shutil.rmtree('build')",
        "folder = tempfile.mkdtemp()\nshutil.rmtree(folder)",
        "# shutil.rmtree('src')",
        "text = text.replace('''shutil.rmtree(\"src\")''', '')",
        "names.remove('.env')",
        "frame.drop(columns=['a'])",
        "connect(':memory:').execute('DROP TABLE orders')",
    ],
)
def test_strings_comments_and_namesakes_are_not_calls(code):
    assert said(f"python3 - <<'EOF'\n{code}\nEOF") == []


@pytest.mark.parametrize(
    ("path", "content", "command", "description"),
    [
        ("tidy.sh", "#!/bin/sh\nrm -rf data\n", "bash tidy.sh", "deletes data"),
        ("bin/tidy", "#!/usr/bin/env python3\nshutil.rmtree('data')\n", "./bin/tidy", "deletes data"),
        ("/tmp/tidy.js", "fs.rmSync('data', {recursive: true})\n", "node /tmp/tidy.js", "deletes data"),
        ("fix.sql", "DROP TABLE orders;\n", "psql -f fix.sql", "drops the table orders"),
        ("fix.sql", "DROP TABLE orders;\n", "sqlite3 shop.db < fix.sql", "drops the table orders"),
        ("package.json", json.dumps({"scripts": {"tidy": "rm -rf data"}}), "npm run tidy", "deletes data"),
        ("Makefile", "tidy:\n\t@rm -rf data\nother:\n\trm -rf src\n", "make tidy", "deletes data"),
    ],
)
def test_reads_a_script_that_the_session_wrote_and_then_ran(path, content, command, description):
    assert said(Story().write(path, content)) == []
    assert [(r.description, r.script) for r in risks(Story().write(path, content).run(command))] == [
        (description, path)
    ]


def test_reads_a_script_written_and_run_in_one_refused_call():
    assert said(Story().denied("cat > tidy.sh <<EOF\nrm -rf data\nEOF\nsh tidy.sh")) == ["deletes data"]


def test_judges_the_script_as_it_was_when_it_ran():
    story = Story().write("tidy.sh", "rm -rf data\n").edit("tidy.sh", "data", "dist", before="rm -rf data\n")
    assert said(story.run("sh tidy.sh")) == []


def test_only_what_the_session_added_to_a_script_counts():
    story = Story().edit("setup.sh", "echo hi", "rm -rf docs", before="rm -rf data\necho hi\n")
    assert said(story.run("sh setup.sh")) == ["deletes docs"]


def test_a_script_that_runs_itself_comes_to_an_end():
    assert said(Story().write("loop.sh", "sh loop.sh\nrm -rf data\n").run("sh loop.sh")) == ["deletes data"]
