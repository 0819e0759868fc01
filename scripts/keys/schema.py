"""The JSON Schema of a case. It refuses only what the reader was seen to refuse."""

import itertools
from typing import Any

from survey import Place, Survey

Schema = dict[str, Any]
FLAG_WORDS = ["true", "false", "yes", "no", "on", "off"]


def words_of(place: Place, only_sure: bool) -> list[str]:
    sought = [word for word in place.texts.get("word", []) if word in place.accepted or not only_sure]
    words = dict.fromkeys(place.texts.get("words", []) + sought)
    return [word for word in words if "flag" not in place.texts or word not in FLAG_WORDS]


def any_of(choices: list[Schema]) -> Schema:
    return choices[0] if len(choices) == 1 else {"anyOf": choices}


class SchemaWriter:
    def __init__(self, survey: Survey) -> None:
        self.survey = survey
        self.names: dict[Place, str] = {}
        self.definitions: dict[str, Schema] = {}

    def refer(self, place: Place, name: str, description: str) -> Schema:
        if place not in self.names:
            candidates = (f"{name}_{number}" for number in itertools.count(1))
            unique = next(candidate for candidate in candidates if candidate not in self.definitions)
            self.names[place] = unique
            self.definitions[unique] = {}
            self.definitions[unique] = {"description": description, **self.describe(place)}
        return {"$ref": f"#/definitions/{self.names[place]}"}

    def describe_map(self, place: Place) -> Schema:
        schema: Schema = {"type": "object"}
        if place.tables:
            choices: dict[str, list[Schema]] = {}
            for row in place.rows():
                reference = self.refer(self.survey.value_of(row), row.name, row.help)
                if reference not in choices.setdefault(row.name, []):
                    choices[row.name].append(reference)
            schema["properties"] = {name: any_of(references) for name, references in choices.items()}
            schema["additionalProperties"] = "keys" not in place.texts or place.entry is not None
            if place.required and not place.entry:
                schema["required"] = sorted(place.required)
        elif place.entry:
            schema["additionalProperties"] = self.describe(place.entry)
        return schema

    def describe_list(self, place: Place) -> Schema:
        if "named" in place.texts and not place.item:
            return {"type": "array", "items": {**self.describe_map(place), "minProperties": 1, "maxProperties": 1}}
        return {"type": "array", **({"items": self.describe(place.item)} if place.item else {})}

    def describe_scalars(self, place: Place) -> list[Schema]:
        kinds = set(place.texts)
        has_only_words = bool(kinds & {"words", "flag"}) and not kinds & {"term", "text", "reference"}
        is_closed = place.excludes("scalar") or has_only_words
        words: list[Any] = words_of(place, not is_closed) + ([True, False, *FLAG_WORDS] if "flag" in kinds else [])
        choices = [{"enum": words}] if words else []
        return choices if is_closed else [*choices, {"type": ["string", "number", "boolean"]}]

    def describe(self, place: Place) -> Schema:
        choices = self.describe_scalars(place)
        if not place.excludes("map"):
            choices.append(self.describe_map(place))
        if not place.excludes("list"):
            choices.append(self.describe_list(place))
        if {"keys", "named", "text"} & set(place.texts) and not place.required:
            choices.append({"type": "null"})
        return any_of(choices)


def make_schema(survey: Survey) -> Schema:
    writer = SchemaWriter(survey)
    root = writer.describe_map(survey.root)
    header = {"$schema": "http://json-schema.org/draft-07/schema#", "title": "A Wavemote case"}
    return {**header, **root, "definitions": writer.definitions}
