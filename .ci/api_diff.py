"""Lists what a program could rely on in one set of rustdoc pages and cannot in another: api_diff.py RELEASED CURRENT.

It reads the HTML because only that shows the items that the facade re-exports from the core, which are most of the
API. Tools that read rustdoc's JSON do not see them.
"""

import html
import re
import sys
from pathlib import Path

PAGE = re.compile(r"(struct|enum|trait|fn|constant|type|macro)\..*\.html")
DECLARATION = re.compile(r'<pre class="rust item-decl">(.*?)</pre>', re.DOTALL)
# Methods, constants, variants and implementations, the automatic ones such as `Send` among them.
HEADER = re.compile(r'<h[34] class="code-header">(.*?)</h[34]>', re.DOTALL)
FIELD = re.compile(r'<span id="(?:structfield|variant\.\w+\.field)\.\w+".*?<code>(.*?)</code>', re.DOTALL)
REQUIRED = re.compile(r'id="required-[a-z-]+".*?(?=<h2)', re.DOTALL)


def text(markup: str) -> str:
    """The code as it reads, on one line and without the names of arguments, which no caller depends on."""
    code = " ".join(html.unescape(re.sub(r"<[^>]*>", "", markup.replace("<div", " <div"))).split())
    code = re.sub(r"(?<=[(<]) |,? (?=[)>])|ⓘ", "", code).strip()
    return re.sub(r"\b[a-z_][a-z0-9_]*: ", "", code) if re.search(r"\bfn\b", code) else code


def promises(page: str) -> set[str]:
    """Each line is something that a later version must still have."""
    page = page.split('id="blanket-implementations"')[0]
    declaration = "".join(text(found) for found in DECLARATION.findall(page))
    lines = {text(found) for found in HEADER.findall(page) + FIELD.findall(page)}
    if re.search(r"\btrait\b", declaration):
        required = sorted(text(found) for part in REQUIRED.findall(page) for found in HEADER.findall(part))
        return lines | {declaration.split("{")[0].strip(), f"an implementation needs only {required}"}
    can_grow = "non_exhaustive" in declaration or "private fields" in declaration
    # A type that programs can build or match whole must stay exactly as it is.
    return lines | {re.split(r"[{(]", declaration)[0].strip() if can_grow else declaration}


def api(folder: Path) -> set[str]:
    pages = (path for path in folder.rglob("*.html") if PAGE.fullmatch(path.name))
    return {
        f"{path.relative_to(folder).with_suffix('')}: {line}"
        for path in pages
        for line in promises(path.read_text(encoding="utf-8"))
        if line
    }


def main() -> int:
    released, current = (api(Path(folder)) for folder in sys.argv[1:])
    if not any("fn step" in line for line in released):
        sys.exit("rustdoc's pages are not in the shape that this script reads")
    lost = sorted(released - current)
    for line in lost:
        print(f"lost or changed: {line}")
    print(f"{len(released) - len(lost)} of the release's {len(released)} declarations still stand")
    return 1 if lost else 0


if __name__ == "__main__":
    sys.exit(main())
