"""Whether the user's words set the agent right."""

from replay.parsers.patterns import regex

# Only the opening counts: further down is often pasted output.
_OPENING_LENGTH = 200
_OBJECTION = regex(
    r"(?i)\W*(?:(?:hm+|oh|ugh|um+|sorry)\W+)?"
    r"(?:wait|stop|hold on|wrong|i mean(?!,)|actually,? (?:no|don['’]?t))\b"
)
_NO = regex(r"(?i)\W*(?:(?:no)+o*|nope|nah)\b(?:\W*$|\s*[,.!;:—–-]| (?:i|we|you|it|the|that|don)\b)")
_REPROACH = regex(
    r"""(?ix) \b(?:you|u)[ ](?:(?:just|still|also)[ ])?(?:(?:did|have)(?:n['’]?t|[ ]not)|forgot|missed|broke|ignored
        |misunderstood|should(?:n['’]?t|[ ]not)?[ ]have|were(?:n['’]?t|[ ]not)?[ ]supposed|(?:are|were)[ ]wrong)\b
    | \bwhy[ ](?:the[ ]\w+[ ])?(?:did|didn['’]?t|would|are|have)[ ](?:you|u)\b
    | \bi[ ](?:already[ ])?(?:said|meant|(?:told|asked)[ ](?:you|u|for)|did(?:n['’]?t|[ ]not)[ ](?:ask|say|mean))\b
    | \b(?:that|this)(?:['’]?s|[ ]is)[ ](?:wrong|incorrect|not[ ](?:what|right|correct|true|how))\b
    | \b(?:undo|revert)[ ](?:that|this|it|those|your)\b
    | \bstill[ ](?:(?:does|did)(?:n['’]?t|[ ]not)|not(?![ ]sure)|fail\w*|broken|wrong)\b"""
)


def is_correction(words: str, answered: str) -> bool:
    """`answered` is the agent's message before them. A "no" to its question is only an answer."""
    opening = words[:_OPENING_LENGTH]
    if _OBJECTION.match(opening) or _REPROACH.search(opening):
        return True
    return _NO.match(opening) is not None and not answered.rstrip().endswith("?")
