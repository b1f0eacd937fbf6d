import pytest

from replay.parsers.file_ops import Runs
from tests.support.shell import effects, script


def python(code):
    return f"python3 - <<'E'\nimport json, os, re, shutil, sys\nfrom pathlib import Path\n{code}\nE"


def node(code):
    return f"node <<'E'\nconst fs = require('fs'), path = require('node:path');\n{code}\nE"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (python("print(json.load(open('a.json'))['name'])"), "read a.json"),
        (python("for line in open('a'):\n  print(line)"), "read a"),
        (python("print(len(open('a').read()))"), ""),
        (python("d = json.load(open('a'))\nd['x'] = 1\njson.dump(d, open('a', 'w'))"), "write a"),
        (python("open('a', 'w').close()"), "write a"),
        (python("for n in ['a', 'b']:\n  (Path('src') / f'{n}.py').unlink()"), "delete src/a.py, delete src/b.py"),
        (python("for p in Path('.').glob('*'):\n  p.unlink()"), "opaque"),
        (python("os.chdir('src')\nshutil.move('a', 'b')"), "move src/a to src/b"),
        (python("def unused():\n  os.remove('a')"), ""),
        (python("print('os.remove(\"a\")')"), ""),
        (python("list(map(os.remove, ['a']))"), "opaque"),
        (python("import shop"), "opaque"),
        (python("exec(sys.stdin.read())"), "opaque"),
        (python("this is not Python ("), "opaque"),
        ("python -c 'import os,sys; os.remove(sys.argv[1])' a", "delete a"),
        ("python -c \"open('$OUT', 'w')\"", "opaque"),
        ("cat a.json | python -c 'import sys; print(sys.stdin.read())'", "read a.json"),
        ("node -p \"require('./package.json').version\"", "read package.json"),
        (node("fs.rmSync(path.join('a', 'b'), {recursive: true})"), "delete a/b"),
        (node("const f = 'a'; ['b'].forEach(f => fs.unlinkSync(f))"), "opaque"),
        (node("// fs.unlinkSync('a')\nconsole.log(\"fs.unlinkSync('a')\")"), ""),
        (node("require('./build.js')"), "opaque"),
        ("ruby -e 'File.delete(\"a\")'", "opaque"),
    ],
)
def test_effects(text, expected):
    assert effects(text) == expected


@pytest.mark.parametrize(
    "text",
    [
        python("p = Path('f')\np.write_text(re.sub('a', 'b', p.read_text()))"),
        python("s = open('f').read()\nif os.getenv('X'):\n  s = s.replace('a', 'b')\nopen('f', 'w').write(s)"),
        node("fs.writeFileSync('f', fs.readFileSync('f', 'utf8').replace(/a/g, 'b'))"),
        node("fs.writeFileSync('f', fs.readFileSync('f', 'utf8').replace('a', '$&$&'))"),
    ],
)
def test_an_edit_that_cannot_be_followed_has_no_result(text):
    assert [op.apply for op in script(text).ops] == [None]


def test_a_failed_assertion_may_go_unseen():
    edit = python("assert os.path.exists('b')\nos.remove('a')")
    assert [op.runs for op in script(edit).ops] == [Runs.ON_SUCCESS]
    assert [op.runs for op in script(f"{edit}\nls").ops] == [Runs.MAYBE]


def test_javascript_replacements():
    code = (
        "let s = fs.readFileSync('f', 'utf8')\ns = s.replace('a', `b`).replaceAll('c', 'd')\nfs.writeFileSync('f', s)"
    )
    assert script(node(code)).ops[0].apply("aacc\r\n") == "badd\r\n"
