"""Where programs take a password without naming it. Each pattern is tried where one of its anchors starts."""

from collections import defaultdict
from re import Match, Pattern

from replay.parsers.patterns import regex
from replay.text.secret_shapes import QUOTE
from replay.text.secrets import Secret

# In quotes or without. The last group to match is the value. Without quotes, it ends where another command begins.
ANY_VALUE = r"""(?:
    \$?'(?P<single>(?:[^'\n]|'\\{1,2}''){4,512}+)'
  | "(?P<double>(?:\\.|[^"\\\n]){4,512}+)"
  | (?P<opening>\\{1,7}+"|`)(?P<escaped>(?:(?!(?P=opening))[^\n]){4,512}+)(?P=opening)
  | (?P<bare>(?:\\{1,2}[ ]|[^\s"'`\\;&|]|\\(?![nrt"'\\])|[;&|](?![;&|]|[^\s"'\\]*[ ])){4,512}+) )"""

# Later in the same command, which may go on over several lines.
_LATER = r"(?:\\{1,4}\n|[^\n|;&]){0,300}?"
_AFTER_USER = rf"""(?: '[^\s:']{{0,128}}+:(?P<single>[^'\n]{{4,512}}+)'
    | {QUOTE}[^\s:"]{{0,128}}+:(?P<double>[^"\\\n]{{4,512}}+){QUOTE}
    | [\w.@+$-]{{1,128}}+:(?P<bare>[^\s"'`\\]{{4,512}}+) )"""
_PRINTED = r"(?:echo|printf)[ ](?:-[ne][ ]|['\"]%s\S{0,3}['\"][ ])?"
_READS_A_SECRET = (
    r"[ ]?\|[^|;&\n]{0,120}?"
    r"(?:sudo[ ]-S|--password-stdin|--with-token|\bpasswd|secrets?[ ](?:set|put|create)|env[ ]add|--data-file=-)"
)
# Not a port, a path or a plain word, which `-p` stands for in other programs.
_UNUSUAL = r"(?=\S{0,64}?[a-zA-Z])(?=\S{0,64}?[\d!@\#%*^])(?!\S{0,200}?/)"

_PLACES = {
    "://": r"""://[^\s:/@"'\\]{0,128}+:(?!\d{1,5}/)(?P<bare>[^\s"'`\\]{4,128})@[\w\[$]""",
    "curl |wget |http ": rf"{_LATER}\s(?:-[a-zA-Z]{{0,4}}[uU][ ]?|--(?:proxy-)?user[ =]|--auth[ =]|-a[ ]){_AFTER_USER}",
    "mysql|mariadb|7z ": rf"{_LATER}\s-p{ANY_VALUE}",
    "sshpass |mongo|az login |docker login |podman login |registry login |oc login ": (
        rf"{_LATER}\s-p[ ]?(?![\d.]+:\d){ANY_VALUE}"
    ),
    "sqlcmd |bcp |zip |mosquitto_|ipmitool ": rf"{_LATER}\s-P[ ]?{ANY_VALUE}",
    "redis-cli |valkey-cli ": rf"{_LATER}\s(?:-a|AUTH)[ ]{ANY_VALUE}",
    "ldapsearch |ldapadd |ldapmodify |-generic-password ": rf"{_LATER}\s-w[ ]{ANY_VALUE}",
    "openssl ": rf"{_LATER}\s(?:-k[ ]|-pass(?:in|out)?[ ]pass:){ANY_VALUE}",
    "htpasswd ": rf"htpasswd[ ]-\w{{0,4}}b\w{{0,4}}[ ](?:[^\s|;&]{{1,200}}+[ ]){{1,2}}{ANY_VALUE}",
    " -u | --user|login ": rf"{_LATER}\s-[pP][ ]{_UNUSUAL}{ANY_VALUE}",
    "identified by |password '": rf"(?i:identified[ ]by|password)[ ](?=['\"]){ANY_VALUE}",
    "echo |printf ": rf"{_PRINTED}{ANY_VALUE}{_READS_A_SECRET}",
    "echo ": rf"{_PRINTED}{_AFTER_USER}[ ]?\|[^|;&\n]{{0,40}}?chpasswd",
    "convertto-securestring ": rf"\S++[ ](?:-String[ ])?(?=['\"]){ANY_VALUE}",
    "<password>|<secret>|<token>": r"<\w{1,8}>(?P<bare>[^<\n]{4,512}+)</",
}


def _by_anchor() -> dict[str, list[Pattern[str]]]:
    patterns = defaultdict(list)
    for anchors, pattern in _PLACES.items():
        for anchor in anchors.split("|"):
            patterns[anchor].append(regex(f"(?x){pattern}"))
    return dict(patterns)


PASSWORD_PLACES = _by_anchor()


def passwords_at(anchor: str, text: str, start: int) -> list[Secret]:
    matches = (pattern.match(text, start) for pattern in PASSWORD_PLACES[anchor])
    return [value_of(match, "password") for match in matches if match]


def value_of(match: Match[str], name: str, closing: str = ",;") -> Secret:
    """For a pattern that ends in `ANY_VALUE`. Without quotes, `closing` punctuation is no part of it."""
    group = str(match.lastgroup)
    return Secret(name, match[group].rstrip(closing) if group == "bare" else match[group], match.start(group))
