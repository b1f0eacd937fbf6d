"""What calls into Python's standard library do to files."""

import posixpath
import shlex

from msgspec import Struct

from replay.parsers.shell.argv import names
from replay.parsers.shell.inline.effects import Content, Effects, Handle, concatenated, derived, joined_path
from replay.parsers.shell.state import LONGEST_VALUE

# Importing anything else runs code that we cannot see.
KNOWN_MODULES = names("""__future__ ast base64 binascii bisect calendar codecs collections configparser contextlib copy
    csv dataclasses datetime decimal difflib enum fnmatch fractions functools glob hashlib heapq hmac html inspect io
    ipaddress itertools json keyword math operator os pathlib platform pprint random re secrets shlex shutil statistics
    string struct subprocess sys sysconfig textwrap time token tokenize toml tomli tomllib traceback types typing
    unicodedata uuid warnings xml yaml zlib zoneinfo""")
_UNSEEN = names(
    """exec eval __import__ getattr os.kill os.chmod os.chown os.open os.symlink os.link os.truncate
    codecs.open os.fdopen"""
)
_SPAWNS = ("subprocess.", "os.system", "os.popen", "os.exec", "os.spawn")
_ACTS = (*_SPAWNS[1:], "os.re", "os.rm", "os.unlink", "shutil.", "pathlib.Path.", "subprocess.run")
_SHOWS = names("print pprint.pprint pprint.pp sys.stdout.write sys.stderr.write sys.stdout.writelines")
_REVEALS_NOTHING = names("len type bool isinstance sum any all hash")
_CHANGES_FILE = names("write_text write_bytes unlink rmdir touch rename symlink_to hardlink_to")


class PathValue(str):
    __slots__ = ()


class Name(Struct, frozen=True):
    """A module, or something in one or among the built-ins."""

    dotted: str


def call_function(effects: Effects, name: str, arguments: list[object], keywords: dict[str, object]) -> object:
    first, second, *_ = (*arguments, None, None)
    if name in ("open", "io.open"):
        return _open(effects, first, keywords.get("mode", second if len(arguments) > 1 else "r"), keywords)
    if name in ("pathlib.Path", "os.path.join"):
        path = joined_path(arguments or ["."])
        return PathValue(path) if path and name == "pathlib.Path" else path
    if name in ("str", "os.path.expanduser") and isinstance(first, str):
        return str(first)
    if name in ("pathlib.Path.home", "pathlib.Path.cwd", "os.getcwd"):
        return PathValue("~" if name.endswith("home") else ".")
    values = [read_all(effects, value) for value in (*arguments, *keywords.values())]
    target = keywords.get("file", second if name.endswith("dump") else None)
    if isinstance(target, Handle):
        _write(effects, target, derived(values))
    elif name in _SHOWS:
        effects.show(values)
    else:
        _change_files(effects, name, first, second)
    return None if name in _REVEALS_NOTHING or name.startswith("hashlib.") else derived(values)


def _change_files(effects: Effects, name: str, first: object, second: object) -> None:
    if name in ("os.remove", "os.unlink", "os.rmdir", "os.removedirs", "shutil.rmtree"):
        effects.delete(first, recursive=name == "shutil.rmtree")
    elif name in ("os.rename", "os.replace", "shutil.move") or name.startswith("shutil.copy"):
        effects.copy(first, second, move="copy" not in name)
    elif name == "os.chdir":
        effects.call.shell.enter(effects.word(first))
    elif name.startswith(_SPAWNS):
        listed = isinstance(first, list) and shlex.join(w if isinstance(w, str) else "{}" for w in first)
        effects.spawn(listed or first)
    elif name in ("sys.exit", "exit", "quit"):
        effects.may_stop()
    elif name in _UNSEEN or name.endswith("_archive"):
        effects.unknown()


def call_method(
    effects: Effects, owner: object, name: str, arguments: list[object], keywords: dict[str, object]
) -> object:
    first, second, third, *_ = (*arguments, None, None, None)
    if isinstance(owner, PathValue) or name in _CHANGES_FILE or name == "open":
        return _path_method(effects, owner if isinstance(owner, PathValue) else None, name, first, keywords)
    if isinstance(owner, Handle):
        if name.startswith(("write", "truncate")):
            _write(effects, owner, first if name == "write" else derived(arguments))
            return None
        whole = owner.exact and name == "read" and not arguments
        owner.exact &= "r" not in owner.mode
        return effects.read(owner.path, exactly=whole)
    count = third if len(arguments) > 2 else keywords.get("count", -1)
    if isinstance(owner, Content) and name == "replace":
        return owner.replaced(first, second, count)
    if isinstance(owner, str) and (text := _text_method(owner, name, arguments)) is not None:
        return text
    if isinstance(owner, dict) and name == "items":
        return [list(pair) for pair in owner.items()]
    if name == "write" and isinstance(first, str) and not keywords.keys().isdisjoint(("encoding", "xml_declaration")):
        effects.write(first, None)
    return None if name in ("count", "find", "index", "startswith", "endswith") else derived([owner, *arguments])


def read_all(effects: Effects, value: object) -> object:
    """An open file, used as a value, stands for what is in it."""
    if isinstance(value, Name) and value.dotted.startswith(_ACTS):
        effects.unknown()  # handed to something that will call it
    if isinstance(value, list):
        return derived(value)
    return effects.read(value.path, exactly=False) if isinstance(value, Handle) and "r" in value.mode else value


def _text_method(text: str, name: str, arguments: list[object]) -> object:
    texts = [value for value in arguments if type(value) is str]
    if len(texts) < len(arguments):
        return None
    if name in ("strip", "lstrip", "rstrip") and len(texts) < 2:
        return getattr(text, name)(*texts)
    if name == "replace" and len(texts) == 2 and len(text) * len(texts[1]) < LONGEST_VALUE * 10:
        return concatenated([text.replace(texts[0], texts[1])])
    return None


def _path_method(
    effects: Effects, path: PathValue | None, name: str, first: object, keywords: dict[str, object]
) -> object:
    if name in ("read_text", "read_bytes"):
        return effects.read(path, exactly=name == "read_text" and _is_plain(keywords))
    if name == "open":
        return _open(effects, path, keywords.get("mode", first or "r"), keywords)
    if name in ("resolve", "absolute", "expanduser"):
        return path
    if name == "with_name" and path and isinstance(first, str):
        return PathValue(posixpath.join(posixpath.dirname(path), first))
    if name in ("unlink", "rmdir"):
        effects.delete(path)
    elif name in ("rename", "replace"):
        effects.copy(path, first, move=True)
    elif name == "touch":
        effects.write(path, "", append=True)
    elif name in _CHANGES_FILE:
        effects.write(path, first if name == "write_text" and _is_plain(keywords) else derived([first]))
    return None


def _is_plain(keywords: dict[str, object]) -> bool:
    return keywords.keys() <= {"mode", "encoding"} and keywords.get("encoding", "utf8") in ("utf8", "utf-8", "UTF-8")


def _open(effects: Effects, path: object, mode: object, keywords: dict[str, object]) -> Handle:
    if not isinstance(mode, str):
        effects.unknown()
        return Handle(path, "r", exact=False)
    handle = Handle(path, mode, _is_plain(keywords) and "b" not in mode and "+" not in mode)
    if "w" in mode or "x" in mode:
        effects.opened.append(handle)
    return handle


def _write(effects: Effects, handle: Handle, value: object) -> None:
    effects.write(handle.path, value if handle.exact else derived([value]), append=handle.used or "a" in handle.mode)
    handle.used = True
