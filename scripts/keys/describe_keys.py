"""Makes docs/keys.md and docs/case.schema.json from the reader, and checks them.

    describe_keys.py WATCH_READER [--write]

It fails if a row of a table in the reader's sources was never met, or if the schema refuses an example.
Without --write, it also fails if the two files are out of date.
"""

import json
import re
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import jsonschema
import yaml
from page import make_page
from schema import Schema, make_schema
from survey import Survey, survey_reader

ROOT = Path(__file__).resolve().parents[2]
CASE_FOLDERS = ["tests/kernels/cases", "cases"]
# Each of these must be refused.
MISTAKES: list[dict[str, object]] = [
    {"titel": "a"},
    {"time": {}},
    {"precision": "half"},
    {"time": {"end": [1]}},
    {"sph": {"spacing": 1, "fluids": {"pool": {"material": "water", "box": {"mni": [0, 0]}}}}},
    {"probes": [{"gauge": {"pont": [0, 0]}}]},
]


def find_unmet_rows(survey: Survey) -> Iterator[str]:
    pattern = r'\{\s*"([^"]+)",\s*"([^"\\]*)(?:[^{}"]|"(?:[^"\\]|\\.)*")*?WM_(?:OPTIONAL|REQUIRED)'
    for path in sorted((ROOT / "io/case").rglob("*.[ch]")):
        for name, start in re.findall(pattern, path.read_text()):
            if not any(row.name == name and row.help.startswith(start) for row in survey.seen_rows):
                yield f"{path.relative_to(ROOT)}: no case leads to '{name}'; add one to {CASE_FOLDERS[0]}"


def find_wrong_verdicts(schema: Schema, paths: list[Path]) -> Iterator[str]:
    jsonschema.Draft7Validator.check_schema(schema)
    validator = jsonschema.Draft7Validator(schema)
    for path in paths:
        error = jsonschema.exceptions.best_match(validator.iter_errors(yaml.safe_load(path.read_text())))
        if error:
            yield f"the schema refuses {path.name} at {list(error.absolute_path)}: {error.message}"
    sound = yaml.safe_load((ROOT / "cases/dam_break_2d.yaml").read_text())
    yield from (f"the schema accepts {mistake}" for mistake in MISTAKES if validator.is_valid({**sound, **mistake}))


def format_schema(schema: Schema) -> str:
    """A line for each definition."""
    top = json.dumps({key: value for key, value in schema.items() if key != "definitions"})
    lines = [f"{json.dumps(name)}: {json.dumps(value)}" for name, value in schema["definitions"].items()]
    return top[:-1] + ',\n"definitions": {\n' + ",\n".join(lines) + "\n}}\n"


def main(watcher: str, writes: bool) -> int:
    paths = [path for folder in CASE_FOLDERS for path in sorted((ROOT / folder).glob("*.yaml"))]
    with tempfile.TemporaryDirectory() as scratch:
        survey = survey_reader(watcher, Path(scratch), paths)
    schema = make_schema(survey)
    faults = [*find_unmet_rows(survey), *find_wrong_verdicts(schema, paths)]
    for name, text in (("docs/keys.md", make_page(survey)), ("docs/case.schema.json", format_schema(schema))):
        if writes:
            (ROOT / name).write_text(text)
        elif (ROOT / name).read_text() != text:
            faults.append(f"{name} is out of date; run scripts/describe_keys.sh")
    unread = [name for (name, _, _), place in survey.values.items() if not (place.texts or place.item or place.entry)]
    print(f"{len(survey.values)} keys; the value may be anything for: {', '.join(unread)}", *faults, sep="\n")
    return int(bool(faults))


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    sys.exit(main(sys.argv[1], "--write" in sys.argv[2:]))
