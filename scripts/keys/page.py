"""The key reference: a section for each map, where it is first met."""

import re
from collections.abc import Iterator

from schema import words_of
from survey import Place, Row, Survey, Table

OPENING = """# Keys

Every key of a case, from the tables of the reader. [Case files](case-files.md) explains the syntax, and the page of each
model explains the physics. Keys in bold are required, and a default follows the last semicolon. A number's SI unit is in
brackets. `NAME` is a name that you choose, and `[]` an item of a list.

`scripts/describe_keys.sh` writes this page and [the JSON Schema](case-files.md#editors).
"""

# Tables that many keys share, by their first keys.
TITLES = {("min", "max", "center"): "Box", ("from", "to", "count"): "Range", ("where",): "Shape"}
UNIT_NAMES = {
    "kg^-1*m^-3*s^3*A^2": "S/m",
    "kg^-2*m^-2*s^6*A^2": "m^2/V^2",
    "kg*m*s^-3*K^-1": "W/m/K",
    "m^2*s^-2*K^-1": "J/kg/K",
    "kg*m^2*s^-3*A^-2": "ohm",
    "kg*m^2*s^-2*A^-2": "H",
    "kg^-1*m^-2*s^4*A^2": "F",
}
MOST_UNITS = 2


def title_of(table: Table) -> str | None:
    names = tuple(row.name for row in table)
    return next((title for start, title in TITLES.items() if names[: len(start)] == start), None)


def plural(form: str) -> str:
    return re.sub(r"^(whole number|number|expression|list|\[map)\b", r"\1s", form)


def link_to(path: str) -> str:
    return "#" + re.sub(r"[^\w-]", "", path.lower().replace(" ", "-"))


def is_listed(owners: set[str], model: str) -> bool:
    """A coupled case has the probes of both models, and lists only its own."""
    return not model or (owners == {model} if model == "coupling" else model in owners)


class PageWriter:
    def __init__(self, survey: Survey) -> None:
        self.survey = survey
        self.homes: dict[Table, str] = {}
        self.sections: list[tuple[str, Place, list[Table]]] = []
        self.visited: set[Place] = set()

    def visit(self, place: Place, path: str) -> None:
        if place in self.visited:
            return
        self.visited.add(place)
        homes: dict[str, list[Table]] = {}
        for table in place.tables:
            if table not in self.homes:
                self.homes[table] = title_of(table) or path or "Top level"
                homes.setdefault(self.homes[table], []).append(table)
        for home, tables in homes.items():
            self.sections.append((home, place, tables))
            for row in (row for table in tables for row in table):
                self.visit(self.survey.value_of(row), f"{home}.{row.name}" if path else row.name)
        for inner, suffix in ((place.entry, ".NAME"), (place.item, "[]")):
            if inner:
                self.visit(inner, path + suffix)

    def forms_of(self, place: Place) -> Iterator[str]:
        texts = place.texts
        yield from (f"`{word}`" for word in words_of(place, True))
        if "flag" in texts:
            yield "`true`, `false`"
        if "term" in texts:
            known = sorted(UNIT_NAMES.get(unit, unit) for unit in texts.get("quantity", []) if unit != "1")
            units = " or ".join(known).replace("*", " ") if len(known) <= MOST_UNITS else ""
            kind = "whole number" if "integer" in texts else "expression" if texts["term"] else "number"
            variables = f" of {max(texts['term'], key=len)}" if texts["term"] else ""
            yield kind + variables + (f" ({units})" if units else "")
        yield from (f"{what} name" for what in texts.get("reference", []))
        if "text" in texts and "reference" not in texts:
            yield "text"
        if place.tables:
            homes = [self.homes[table] for table in place.tables]
            own = [path for path, owner, _ in self.sections if owner is place]
            yield f"[map]({link_to((own or homes)[0])})"
        for inner, word in ((place.entry, "named"), (place.item, "list of")):
            if inner and (forms := [plural(form) for form in self.forms_of(inner)]):
                yield f"{word} {forms[0]}" if len(forms) == 1 else f"{word} ({', '.join(forms)})"
        if "list" in texts and not place.item:
            yield "list"

    def line_of(self, row: Row) -> str:
        name = f"**`{row.name}`**" if row.is_required else f"`{row.name}`"
        meaning = re.sub(r"([|*<\[])", r"\\\1", row.help)
        return f"| {name} | {', '.join(self.forms_of(self.survey.value_of(row)))} | {meaning} |"

    def section_of(self, path: str, place: Place, tables: list[Table]) -> Iterator[str]:
        yield f"\n## {path}"
        elsewhere = dict.fromkeys(self.homes[table] for table in place.tables if table not in tables)
        if elsewhere and path not in TITLES.values():
            yield "\nIt also takes keys of " + " and ".join(f"[{home}]({link_to(home)})" for home in elsewhere) + "."
        # Only probes have other keys in each model.
        for model in ("sph", "fdtd", "coupling") if path == "probes.NAME" else ("",):
            rows = dict.fromkeys(row for table in tables for row in table if is_listed(place.tables[table], model))
            yield f"\n| key{' in ' * bool(model)}{model} | value | meaning |\n|---|---|---|"
            yield from map(self.line_of, rows)


def make_page(survey: Survey) -> str:
    writer = PageWriter(survey)
    writer.visit(survey.root, "")
    return OPENING + "\n".join(line for section in writer.sections for line in writer.section_of(*section)) + "\n"
