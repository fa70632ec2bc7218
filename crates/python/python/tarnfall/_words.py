"""Puts the engine's advice in Python's terms, where it names a flag of the command line."""

import re

_FLAG = re.compile(
    r"(?<![^\s`(])--([a-z][a-z-]*[a-z])(?: (-?\d[\d.,x]*\d|\d|fill|ft|big|[uif]\d+)\b)?"
)
_OTHERWISE_NAMED = {
    "color-map": "a picture to Scene.drape",
    "force": "force=True",
    "memory-budget": "memory budget",
    "no-sea": "sea=False",
    "raw": "raw_*",
    "set": "Scene.set",
    "water-level": "water.level",
}


def without_flags(text: str) -> str:
    """`--cell-size 30` becomes `cell_size=30`. Most flags have a keyword of the same name."""
    return _FLAG.sub(_keyword, text)


def _keyword(match: re.Match[str]) -> str:
    flag, value = match.groups()
    name = _OTHERWISE_NAMED.get(flag, flag.replace("-", "_"))
    if value is None:
        return name
    if value[0].isalpha():
        return f'{name}="{value}"'
    parts = re.split("[x,]", value)
    return f"{name}={value}" if len(parts) == 1 else f"{name}=({', '.join(parts)})"
