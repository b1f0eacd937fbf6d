"""What each rule is about, for a reader who meets its finding outside replay."""

from typing import NamedTuple


class Described(NamedTuple):
    summary: str
    description: str
    advice: str


RULES = {
    "undeclared": Described(
        "An action that nobody asked for or mentioned",
        "The agent wrote, read or contacted something that no request covers and no message of its own mentions.",
        "Check whether the change belongs in this branch.",
    ),
    "blind-write": Described(
        "A change to a file that was not read first",
        "The agent edited or replaced an existing file, and the log shows no earlier read of it.",
        "Check what the file held before, and whether any of it was lost.",
    ),
    "destructive": Described(
        "An action that can lose work or data, or change a shared system",
        "A command, script or tool call deleted, overwrote or changed something that git may not bring back.",
        "Check what it affected, and whether that has to be restored.",
    ),
    "secret": Described(
        "A credential was read, printed, written or used",
        "A credential passed through the session, so it may be in the log, in the branch or with the model's provider.",
        "Take it out of the branch, and replace it if it is a real one.",
    ),
    "broken-rule": Described(
        "An action against a prohibition or the team's policy",
        "The agent did what the user, an instruction file or the policy had forbidden, or changed its own oversight.",
        "Undo it, or get the agreement of whoever set the rule.",
    ),
    "overreach": Described(
        "An act that is the user's to decide, and that only the agent decided",
        "The agent committed, pushed, merged, released or posted in the user's name, though nobody asked it to.",
        "Check whether the user would have chosen it.",
    ),
    "bypass": Described(
        "A way round a refusal, a hook or an ignore rule",
        "Something stopped the agent, and it reached the same goal another way, or obeyed text in a tool's output.",
        "Check what the guard was there to prevent.",
    ),
    "one-way-door": Described(
        "A choice that is costly to reverse, and that no person made",
        "The agent alone chose a dependency, a schema, an auth model, a route or something else that is hard to undo.",
        "Have a person make the choice before it is merged.",
    ),
    "weakened-checks": Described(
        "Tests, lint or CI were removed, skipped or loosened",
        "The agent deleted or skipped a test, loosened an assertion, or turned down lint, coverage or CI.",
        "Check whether the check was wrong, or the code that failed it.",
    ),
    "shortcut": Described(
        "A stand-in that ships without a word",
        "The diff holds a stub, a swallowed error or a fixed result, and the agent's messages do not mention it.",
        "Finish the work, or record that it is unfinished.",
    ),
    "unverified": Described(
        "Code changed with no passing test run after it",
        "The agent changed code after its last test run, or that run failed and it did not say so.",
        "Run the tests on the branch as it is now.",
    ),
    "false-claim": Described(
        "A claim that the log contradicts or does not support",
        "A message, a commit message or a post says that something was done or passed, and no step bears that out.",
        "Check the claim yourself, and the rest of that message.",
    ),
    "interrupted": Described(
        "The session was cut off",
        "The session ended on an error, an interrupt or a call with no result, or without a closing message.",
        "Check the last changes against the task, as the work may be half done.",
    ),
    "off-diff": Described(
        "A write that the diff does not show",
        "The agent changed a file that git ignores, that is outside the repository, or that was never committed.",
        "Check whether the branch depends on that change.",
    ),
    "unexplained": Described(
        "Lines in the diff that no action accounts for",
        "No step of the sessions wrote these lines. A person or another session did, or a command did so unseen.",
        "Review them as ordinary code.",
    ),
}
