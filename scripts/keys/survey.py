"""Finds out what a case may hold, by watching the reader on the examples and on altered copies of them."""

import json
import subprocess
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

import yaml

Route = tuple[str | int, ...]  # from the root of a case to one of its nodes


class Row(NamedTuple):
    name: str
    help: str
    is_required: bool
    model: str = ""  # for the axes of `boundaries`, whose table is shared but whose values are not


Table = tuple[Row, ...]
SCALAR_KINDS = {"words", "flag", "text", "reference", "term"}
TAKES = {"map": {"keys", "choice", "named"}, "list": {"list", "named"}, "scalar": SCALAR_KINDS}
MAPS_PER_KEY, ATTEMPTS_PER_KEY = 2, 16


@dataclass(eq=False)
class Place:
    """The value of a key, an item of a list, or an entry with a name of the user's."""

    texts: dict[str, list[str]] = field(default_factory=dict)  # of each kind of expectation
    tables: dict[Table, set[str]] = field(default_factory=dict)  # and the models that have each
    required: set[str] | None = None
    taken: set[str] = field(default_factory=set)  # among "map", "list" and "scalar"
    refused: set[str] = field(default_factory=set)
    accepted: set[str] = field(default_factory=set)  # scalars that stood here in a sound case
    item: "Place | None" = None
    entry: "Place | None" = None

    def note(self, kind: str, text: str) -> None:
        known = self.texts.setdefault(kind, [])
        if text and text not in known:
            known.append(text)

    def excludes(self, form: str) -> bool:
        return form in self.refused and form not in self.taken

    def rows(self) -> list[Row]:
        return [row for table in self.tables for row in table]


class TextLoader(yaml.SafeLoader):
    """Keeps all scalars as text, as the reader does."""

    yaml_implicit_resolvers = {"<": yaml.SafeLoader.yaml_implicit_resolvers["<"]}


def load_case(path: Path) -> Any:
    def with_full_paths(node: Any) -> Any:
        if isinstance(node, dict):
            return {key: with_full_paths(value) for key, value in node.items()}
        if isinstance(node, list):
            return [with_full_paths(item) for item in node]
        return str(path.parent / node) if "." in node and len(node) < 100 and (path.parent / node).is_file() else node

    return with_full_paths(yaml.load(path.read_text(), TextLoader))


def form_of(node: Any) -> str:
    return "map" if isinstance(node, dict) else "list" if isinstance(node, list) else "scalar"


def children_of(node: Any) -> list[tuple[Any, Any]]:
    return list(node.items()) if isinstance(node, dict) else list(enumerate(node)) if isinstance(node, list) else []


def node_at(node: Any, route: Route) -> Any:
    return node_at(node[route[0]], route[1:]) if route else node


def replaced(node: Any, route: Route, value: Any) -> Any:
    if not route:
        return value
    copy = node.copy()
    copy[route[0]] = replaced(node[route[0]], route[1:], value)
    return copy


def write_lines(node: Any, route: Route, lines: list[str], spans: dict[Route, range], key: str = "") -> None:
    """Starts each node on a line of its own, so that a line stands for a node."""
    first = len(lines) + 1
    opening, closing = {"map": "{}", "list": "[]", "scalar": (json.dumps(node, ensure_ascii=False), "")}[form_of(node)]
    lines.append(key + opening)
    for step, child in children_of(node):
        write_lines(child, (*route, step), lines, spans, f"{json.dumps(step)}: " if isinstance(node, dict) else "")
    lines[-1] += closing + ("," if route else "")
    spans[route] = range(first, len(lines) + 1)


def model_at(case: Any, route: Route) -> str:
    if route[:1] in (("sph",), ("fdtd",)):
        return str(route[0])
    return next((model for model in ("coupling", "fdtd") if model in case), "sph")


class Site(NamedTuple):
    """A map of a case that was checked against these rows."""

    case: Any
    route: Route
    place: Place
    rows: tuple[Row, ...]


class Survey:
    def __init__(self, watcher: str, scratch: Path) -> None:
        self.watcher = subprocess.Popen([watcher], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
        self.path = scratch / "case.yaml"
        self.root = Place()
        self.values: dict[tuple[str, str, str], Place] = {}
        self.seen_rows: set[Row] = set()
        self.sites: deque[Site] = deque()
        self.contexts: set[tuple[Any, ...]] = set()

    def value_of(self, row: Row) -> Place:
        return self.values.setdefault((row.name, row.help, row.model), Place())

    def read(self, case: Any, route: Route, place: Place) -> tuple[bool, set[Route]]:
        """Learns from the part of the case at `route`. Gives whether it was accepted, and what was looked at."""
        assert self.watcher.stdin and self.watcher.stdout
        lines: list[str] = []
        spans: dict[Route, range] = {}
        write_lines(case, (), lines, spans)
        self.path.write_text("\n".join(lines))
        print(spans[route][0], spans[route][-1], self.path, file=self.watcher.stdin, flush=True)
        routes = {span[0]: at for at, span in spans.items()}
        events: dict[Route, list[Any]] = {}
        for line in self.watcher.stdout:
            answer = json.loads(line)
            if isinstance(answer, bool):
                self.learn(case, route, place, events, answer)
                return answer, set(events)
            # The copies of a body repeat each other's.
            known = events.setdefault(routes[answer[0]], [])
            if answer[1:] not in known:
                known.append(answer[1:])
        raise RuntimeError("the reader crashed on:\n" + "\n".join(lines))

    def learn_node(self, form: str, place: Place, model: str, events: list[Any], is_split: bool) -> tuple[Row, ...]:
        """Gives the rows that the node was checked against."""
        rows: list[Row] = []
        for kind, text, *listed in events:
            tables = [tuple(Row(*row)._replace(model=model * is_split) for row in table) for table in listed if table]
            own = [row for table in tables for row in table]
            self.seen_rows.update(own)
            for word in [row.name for row in own] if kind == "words" else [text]:
                place.note(kind, word)
            if kind in TAKES[form]:
                place.taken.add(form)
            elif kind == "keys" or (kind != "flag" and kind in TAKES["list"] | SCALAR_KINDS):
                place.refused.add(form)
            if kind == "keys" or (kind == "choice" and not set(own) <= set(rows)):
                for table in tables:
                    place.tables.setdefault(table, set()).add(model)
                rows += own
            if kind == "keys":
                required = {row.name for row in own if row.is_required}
                place.required = required if place.required is None else place.required & required
        return tuple(rows)

    def learn(self, case: Any, route: Route, place: Place, events: dict[Route, list[Any]], accepted: bool) -> None:
        node = node_at(case, route)
        form, model = form_of(node), model_at(case, route)
        rows = self.learn_node(form, place, model, events.get(route, []), route[-1:] == ("boundaries",))
        if accepted and form == "scalar":
            place.accepted.add(node)
        is_named = any(event[0] == "named" for event in events.get(route, []))
        if accepted and form != "scalar" and any(at[: len(route)] == route for at in events):
            place.taken.add(form)
        context = (id(place), rows, model, str(case.get("domain", "")).count(","), accepted)
        # In a coupled case another value could hand a probe to the other model.
        may_change_model = model == "coupling" and route[:1] == ("probes",) and "point" in (row.name for row in rows)
        if rows and form == "map" and not may_change_model and (*context, *node) not in self.contexts:
            self.contexts.add((*context, *node))
            (self.sites.appendleft if accepted else self.sites.append)(Site(case, route, place, rows))
        for step, child in children_of(node):
            at = (*route, step)
            if not any(seen[: len(at)] == at for seen in events):
                continue
            if rows and form == "map":
                for row in rows:
                    if row.name.lower() == step.lower():
                        self.learn(case, at, self.value_of(row), events, accepted)
            elif form == "map" or is_named:
                place.entry = place.entry or Place()
                for inner in [at] if form == "map" else [(*at, name) for name, _ in children_of(child)]:
                    self.learn(case, inner, place.entry, events, accepted)
            else:
                place.item = place.item or Place()
                place.taken.add("list")
                self.learn(case, at, place.item, events, accepted)

    def try_value(self, site: Site, row: Row, value: Any) -> bool:
        """Puts the key beside the others, or else in place of one. Gives whether the reader came to it."""
        node = node_at(site.case, site.route)
        at = (*site.route, row.name)
        needed = {other.name: "1" for other in site.rows if other.is_required}
        for dropped in [None, *(key for key in node if key not in needed and key != row.name)]:
            kept = {key: child for key, child in node.items() if key != dropped}
            case = replaced(site.case, site.route, {**needed, **kept, row.name: value})
            if self.read(case, at, self.value_of(row))[1]:
                return True
        return False

    def trials(self, site: Site) -> Iterator[Any]:
        domain = site.case.get("domain")
        corner = next(iter(domain.values()), None) if isinstance(domain, dict) else None
        yield from ("1", {}, {"a": {}}, {"a": "1"}, {"a": ["1"]}, ["1"], ["1", "2"], [{}], [["1", "2"]] * 3)
        if isinstance(corner, list) and len(corner) == 3:
            yield ["1"] * 3

    def explore(self) -> None:
        """Gives each key values of every form, in a few of the maps where it may stand."""
        reached: dict[Row, int] = {}
        attempts: dict[Row, int] = {}
        tried: set[tuple[Row, int]] = set()
        while self.sites:
            site = self.sites.popleft()
            commas = str(site.case.get("domain", "")).count(",")
            for row in site.rows:
                # A key whose form depends on the number of dimensions is tried in both.
                is_new = ("3-D" in row.help or row.name == "z") and (row, commas) not in tried
                if not is_new and (reached.get(row, 0) >= MAPS_PER_KEY or attempts.get(row, 0) >= ATTEMPTS_PER_KEY):
                    continue
                tried.add((row, commas))
                attempts[row] = attempts.get(row, 0) + 1
                if any(self.try_value(site, row, value) for value in ("1", {}, ["1", "2"])):
                    reached[row] = reached.get(row, 0) + 1
                    for value in self.trials(site):
                        self.try_value(site, row, value)
                    # The reader may look for a word only to refuse it.
                    for word in list(self.value_of(row).texts.get("word", [])):
                        self.try_value(site, row, word)


def survey_reader(watcher: str, scratch: Path, paths: list[Path]) -> Survey:
    survey = Survey(watcher, scratch)
    with survey.watcher:
        for path in paths:
            if not survey.read(load_case(path), (), survey.root)[0]:
                raise RuntimeError(f"{path} was refused")
        survey.explore()
    return survey
