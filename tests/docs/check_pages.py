"""Checks what the manual says against the tree.

    check_pages.py links | names | fragments    prints each fault, and fails if there is one
    check_pages.py commands FOLDER              lists the program's commands for test_manual.c

A listed command is a line of fields between tabs: its place, `shown` or `case`, and its arguments. A `case` checks a whole
case from a page, which is saved under FOLDER.
"""

import json
import re
import sys
import textwrap
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import jsonschema
import yaml
from pages import ROOT, Page, Piece, all_pages, simple_commands

SOURCE_PATH = re.compile(r"(app|benchmarks|cases|cmake|docs|engine|examples|integrators|io|kernels|python|scripts|tests)/[\w/.*-]*")
PLACEHOLDER = re.compile(r"^\[|\.\.\.|\$|^[A-Z]+(=[A-Z]+)?$|[/_]NAME|/$")


def find_broken_links(pages: list[Page]) -> Iterator[str]:
    anchors = {page.path: page.anchors() for page in pages}
    linked = {pages[0].path}
    for page in pages:
        for place, link in page.links():
            name, _, anchor = link.partition("#")
            target = (page.path.parent / name).resolve() if name else page.path
            linked |= {target} - {page.path}
            if "://" in link:
                continue
            if not target.exists():
                yield f"{place}: there is no {name}"
            elif anchor and anchor not in anchors.get(target, ()):
                yield f"{place}: {target.name} has no heading #{anchor}"
    for path in [*anchors, *(ROOT / "docs/pictures").iterdir()]:
        if path not in linked:
            yield f"{path.relative_to(ROOT)}: no page links to it"


def commands_of(page: Page) -> Iterator[tuple[Piece, list[str], bool]]:
    """Gives the words of each, and whether it stands in a block of shell."""
    lines = list(page.shell_lines())
    for piece in lines + page.code_spans():
        try:
            yield from ((piece, words, piece in lines) for words in simple_commands(piece.text))
        except ValueError:
            if piece in lines:
                raise


def find_unknown_tests(words: list[str], tests: dict[str, Path]) -> Iterator[str]:
    if words[0] == "./test.sh" and "-R" in words[:-1]:
        pattern = words[words.index("-R") + 1]
        is_long = words[1] == "validation"
        names = [name for name in tests if name.startswith("validate_") == is_long]
        if not PLACEHOLDER.search(pattern) and not any(re.search(pattern, name) for name in names):
            yield f"no test matches {pattern}"
    for index, word in enumerate(words):
        if word.startswith("build/tests/") and not PLACEHOLDER.search(word):
            source = tests.get(Path(word).name)
            if not source:
                yield f"there is no {word}"
                continue
            for name in words[index + 1 :]:
                if not PLACEHOLDER.search(name) and f"TEST({name})" not in source.read_text():
                    yield f"{source.name} has no test {name}"


def find_unknown_names(pages: list[Page]) -> Iterator[str]:
    """Files of the tree and tests that the pages name."""
    tests = {path.stem: path for path in (ROOT / "tests").rglob("*") if path.suffix in (".c", ".py")}
    for page in pages:
        for (place, _), words, _ in commands_of(page):
            yield from (f"{place}: {fault}" for fault in find_unknown_tests(words, tests))
            for word in words:
                is_path = SOURCE_PATH.fullmatch(word) or re.fullmatch(r"\./\w+\.sh", word)
                if is_path and not PLACEHOLDER.search(word) and not any(ROOT.glob(word)):
                    yield f"{place}: there is no {word}"


def without_required(schema: Any) -> Any:
    if isinstance(schema, dict):
        return {key: without_required(value) for key, value in schema.items() if key != "required"}
    return [without_required(item) for item in schema] if isinstance(schema, list) else schema


def find_unsound_fragments(pages: list[Page]) -> Iterator[str]:
    """A part of a case must fit the schema at the top, in a section, or as a named body or calc."""
    schema = without_required(json.loads((ROOT / "docs/case.schema.json").read_text()))
    validator = jsonschema.Draft7Validator(schema)
    models = ["sph", "fdtd"]
    routes = [[], ["probes"], ["sweep"], *([model] for model in models)]
    routes += [[model, section] for model in models for section in ("bodies", "calcs")] + [["fdtd", "sources"]]
    for page in pages:
        for place, text in page.blocks("yaml"):
            fragment, errors = yaml.safe_load(textwrap.dedent(text)), []
            for route in routes:
                case = fragment
                for key in reversed(route):
                    case = {key: case}
                errors.append(jsonschema.exceptions.best_match(validator.iter_errors(case)))
            if all(errors):
                deepest = max(zip(errors, routes), key=lambda pair: len(pair[0].absolute_path) - len(pair[1]))[0]
                yield f"{place}: at {list(deepest.absolute_path)}: {deepest.message}"


def arguments_of(words: list[str], is_in_block: bool) -> list[str]:
    """Those that the program gets; none if the command is another, or only a pattern."""
    if words[0] == "./run.sh" and len(words) > 1:
        words = ["wavemote", "run", *words[1:]]
    starts = [index for index, word in enumerate(words) if word in ("wavemote", "build/wavemote")]
    if not starts or not re.fullmatch(r"mpirun|srun|(build/)?wavemote|\w+=.*", words[0]):
        return []
    arguments = words[starts[0] + 1 :]
    if is_in_block:
        return [re.sub(r"\$\w+", "0", word) for word in arguments]
    is_whole = len(arguments) > 1 and not arguments[1].startswith("-")
    return arguments if is_whole and not any(PLACEHOLDER.search(word) for word in arguments) else []


def list_commands(pages: list[Page], scratch: Path) -> None:
    for page in pages:
        folder = scratch / page.path.stem
        folder.mkdir(parents=True)
        # A page's cases may name the meshes and tables of the examples.
        for path in (ROOT / "cases").iterdir():
            if path.suffix != ".yaml":
                (folder / path.name).symlink_to(path)
        for place, path in page.save_cases(folder):
            print(place, "case", "check", path, sep="\t")
        for (place, _), words, is_in_block in commands_of(page):
            arguments = arguments_of(words, is_in_block)
            if len(arguments) > 1 and arguments[1].endswith(".yaml"):
                arguments[1] = str((ROOT if "/" in arguments[1] else folder) / arguments[1])
            if arguments:
                print(place, "shown", *arguments, sep="\t")


def main(part: str, *arguments: str) -> int:
    if part == "commands":
        list_commands(all_pages(), Path(arguments[0]))
        return 0
    finder = {"links": find_broken_links, "names": find_unknown_names, "fragments": find_unsound_fragments}[part]
    faults = list(finder(all_pages()))
    print(*faults, sep="\n", file=sys.stderr)
    return int(bool(faults))


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]) if len(sys.argv) > 1 else __doc__)
