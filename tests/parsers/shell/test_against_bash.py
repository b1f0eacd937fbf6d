"""Where a result is claimed, it is the one that the real programs give."""

import shutil
import subprocess
import sys

import pytest

from replay.parsers.file_ops import Runs, Transform, Write
from replay.parsers.shell import analyse

pytestmark = pytest.mark.skipif(sys.platform != "linux" or not shutil.which("perl"), reason="needs GNU tools and Perl")

TEXTS = ["one a.b\n\ntwo (ab) abab\n  three+ é\nfour/5\n", "ab\r\nlast ab", ""]
PYTHON = f"{sys.executable} - <<'E'\nfrom pathlib import Path\n"
KNOWN = [
    'echo a   \'b  c\' "d\\"\\n" e\\ f > f',
    "echo -n a >> f",
    "echo -e 'a\\tb\\\\n\\x41' > f",
    "echo $'a\\'\\303\\251' {x,y}z {} a,b > f",
    'X=1; echo "a $X  ${X}b \\$X" $X$X "" \'$X\' "$" > f',
    'X="a  b"; echo "$X\n  $X" $X > f',
    "printf '%s=%s\\n' a 1 b > f",
    "printf '100%%\\n' | tee -a f",
    "cat > f <<'E'\n$a `b` \\n\n E\nE",
    'X=1; cat > f <<E\n"$X" \\$X \\" \\\\ \'$X\'\n\n  $X a\\\nb\nE',
    "cat > f <<-E\n\ta\n\t\tb\n\tE",
    "cat > f <<< 'a b'",
    "{ echo a; printf b; } > f",
    "for n in 1 2; do echo $n; done >> f",
    ": > f",
    "touch f",
    "sed -i 's/ab/X/' f",
    "sed -i 's/a.b/[&]/g; s/one/\\&/' f",
    "sed -i 's/(ab)/x/;s/e+/y/' f",
    "sed -i 's/\\(a\\)\\(b\\)/\\2\\1/g' f",
    "sed -Ei 's/(a|ab)+/<\\1>/' f",
    "sed -i -e 's|r/5|\\n|' -e 's/^ *//' f",
    "sed -i 's/r\\/5/$&/' f",
    "sed -i 's/[[:space:]]*$//' f",
    "sed -i '1s/b*/-/g' f",
    "sed -i 's/^/# /' f",
    "sed -i 's/^./X/g' f",
    "sed -i 's/\\bAB\\b/x/Ig' f",
    "sed -i '2,3d' f",
    "sed -i '$d' f",
    "sed -i '/^$/d' f",
    "sed -i '/one/,/two/s/a/A/' f",
    "sed -i '/ab/!d' f",
    "sed -i '/ab/a new line' f",
    "sed -i '$a\\  indented' f",
    "sed -i '1i\\\nfirst\\\nsecond' f",
    "sed -i '1,2c gone' f",
    "perl -pi -e 's/(a)(b)/$2${1}x/g' f",
    "perl -i -pe 's/b$/B/' f",
    "perl -0pi -e 's/b\\n\\ntwo/x/; s/^f/F/m' f",
    PYTHON + "p = Path('f')\np.write_text(p.read_text().replace('ab', 'x', 1))\nE",
    PYTHON + "def swap(a, b):\n  s = open('f').read()\n  open('f', 'w').write(s.replace(a, b))\n"
    "swap('a', 'b')\nswap('b', 'c')\nE",
    PYTHON + "with open('f', 'w') as out:\n  out.write('a')\n  out.write('b' + '\\n')\nE",
]
# These may be left unknown, but must not be got wrong.
DOUBTFUL = [
    "echo $RANDOM > f",
    "echo * > f",
    "echo ~nobody > f",
    "echo {a..c} {01..02} {a,a} > f",
    "echo -e '\\101\\0101' > f",
    "printf '%5s\\n' a > f",
    "printf '\\045s' a > f",
    "cat > f <<E\n$(date)\nE",
    "IFS=,; X=a,b; echo $X > f",
    "{ false && echo a; echo b; } > f",
    "{ echo a; echo b >&2; } > f",
    "sed -i 's/a/\\U&/' f",
    "sed -i 's/a/b/2' f",
    "sed -i 's/b*/-/g' f",
    "sed -i 's/\\(ab\\)\\1/x/' f",
    "sed -i 's/\\w*$/x/' f",
    "sed -i '/ab/{n;d}' f",
    "sed -ni '1p' f",
    "perl -pi -e 's/\\s+$//' f",
    "perl -pi -e 's/. .$/x/; s/\\+ ./y/' f",
    "perl -pi -e 's/^/#/mg' f",
    "perl -pi -e 's/a/@x/' f",
    "perl -pi -e 's/a/b/ if $. == 1' f",
    PYTHON + "out = open('f', 'w')\nout.write(open('f').read().replace('a', 'b'))\nE",
    PYTHON + "pairs = {'a': 'b'}\npairs['b'] = 'c'\ns = open('f').read()\n"
    "for a, b in pairs.items():\n  s = s.replace(a, b)\nopen('f', 'w').write(s)\nE",
    PYTHON + "with open('f', 'w') as out:\n  for n in range(2):\n    out.write('a')\nE",
    PYTHON + "source = open('f')\nsource.readline()\nrest = source.read()\nopen('f', 'w').write(rest)\nE",
]


def predicted(command, folder, text):
    for op in analyse(command, str(folder)).ops:
        if op.runs is Runs.MAYBE:
            text = None
        elif isinstance(op, Write):
            kept = text if op.append else ""
            text = None if None in (kept, op.content) else kept + op.content
        elif isinstance(op, Transform):
            text = op.apply(text) if op.apply and text is not None else None
    return text


@pytest.mark.parametrize("command", KNOWN + DOUBTFUL)
def test_results(command, tmp_path):
    for text in TEXTS:
        (tmp_path / "f").write_bytes(text.encode())
        environment = {"PATH": "/usr/bin:/bin", "LC_ALL": "C.UTF-8"}
        subprocess.run(["bash", "-c", command], cwd=tmp_path, env=environment, check=True, capture_output=True)
        real = (tmp_path / "f").read_bytes().decode(errors="replace")
        assert predicted(command, tmp_path, text) in ([real] if command in KNOWN else [real, None])
