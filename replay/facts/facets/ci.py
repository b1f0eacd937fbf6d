"""The steps and settings of CI pipelines."""

from collections import defaultdict

from replay.facts.facets.config import image, keys
from replay.facts.facets.facet import CI_SETTING, Entries, Entry, FacetKind, version
from replay.facts.facets.outlines import ITEM, UNKNOWN, Setting, lines_of, quoted_in, yaml_settings
from replay.parsers.patterns import regex

# The first of these that a step has is what it is called.
_LABELS = ("name", "displayName", "label", "uses", "task", "run", "script", "command", "bash")
_SCRIPTS = frozenset({"script", "before_script", "after_script", "commands", "install", "steps"})
_TOOLCHAIN = regex(r"(node|python|go|ruby|java|dotnet|php|perl|terraform|bun|deno)[-_]version")
_JENKINS_STEP = regex(r"\s*+(?:stage|sh|bat|powershell)\b")


def read_pipeline(text: str, whole: bool) -> Entries:
    entries: Entries = {}
    steps: defaultdict[tuple[str, ...], list[Setting]] = defaultdict(list)
    rest = []
    for setting in yaml_settings(text, whole):
        key = setting.path[-1] if setting.path else UNKNOWN
        if (tool := _TOOLCHAIN.fullmatch(key)) and not setting.listed and "$" not in setting.value:
            entries |= version(tool[1], setting.value)
        elif key == "image":
            entries |= {name: e._replace(kind=FacetKind.CI_STEP) for name, e in image(setting.value).items()}
        elif step := _step_around(setting.path):
            steps[step].append(setting)
        elif setting.listed and (key in _SCRIPTS or key == UNKNOWN):
            _add_step(entries, setting.value, "")
        else:
            rest.append(setting)
    for step, settings in steps.items():
        values = {setting.path[-1]: setting.value for setting in reversed(settings) if "with" not in setting.path}
        label = next((values[key] for key in _LABELS if key in values), settings[0].path[len(step)])
        label = label.partition("@")[0] if label == values.get("uses") else label
        _add_step(entries, label, "\n".join(f"{setting.path[-1]}: {setting.value}" for setting in settings))
    return entries | keys(rest, FacetKind.CI_STEP, CI_SETTING)


def read_jenkinsfile(text: str, whole: bool) -> Entries:
    entries: Entries = {}
    for line in filter(_JENKINS_STEP.match, lines_of(text)):
        for label in filter(None, quoted_in(line)[:1]):
            _add_step(entries, label, "")
    return entries


def _step_around(path: tuple[str, ...]) -> tuple[str, ...]:
    for at in range(1, len(path)):
        if path[at].startswith(ITEM) and path[at - 1] in ("steps", UNKNOWN):
            return path[: at + 1]
    return ()


def _add_step(entries: Entries, label: str, value: str) -> None:
    """Jobs repeat steps, and a fragment does not show which job it is in, so one entry stands for all of a name."""
    earlier = entries.get(("=step", label))
    value = f"{earlier.value}\n{value}" if earlier else value
    entries["=step", label] = Entry(FacetKind.CI_STEP, "CI step", label, value)
