"""Checks that the docs' links lead somewhere, and that each C++ snippet is taken from a compiled file.

The line before a snippet names that file: <!-- from: examples/01_saxpy.cpp -->
"""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
FENCE = re.compile(r"(?:^<!-- from: (\S+) -->\n)?^```(\w*)\n(.*?)^```", re.MULTILINE | re.DOTALL)
LINK = re.compile(r"\]\(([^)#:\s]+)(?:#[^)]*)?\)")


def problems(page: Path) -> Iterator[str]:
    text = page.read_text(encoding="utf-8")
    for source, language, snippet in FENCE.findall(text):
        if not source:
            if language == "cpp":
                yield f"a snippet names no file: {snippet.splitlines()[0]}"
        elif not (ROOT / source).is_file():
            yield f"{source} does not exist"
        else:
            code = " ".join((ROOT / source).read_text(encoding="utf-8").split())
            for line in snippet.splitlines():
                if " ".join(line.split()) not in code:
                    yield f"not in {source}: {line.strip()}"
    prose = re.sub(r"`[^`\n]*`", "", FENCE.sub("", text))
    for target in LINK.findall(prose):
        if not (page.parent / target).exists():
            yield f"the link to {target} leads nowhere"


def main() -> int:
    pages = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
    found = [f"{page.relative_to(ROOT)}: {problem}" for page in pages for problem in problems(page)]
    for line in found:
        print(line)
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main())
