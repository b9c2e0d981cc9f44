"""A task's `config`: checked and compiled once, then rendered for each instance."""

from collections.abc import Callable, Iterator
from functools import cache, cached_property
from typing import TYPE_CHECKING, Annotated, Any, cast, get_args

from pydantic import BaseModel, TypeAdapter, ValidationError
from pydantic.fields import FieldInfo
from pydantic_core import ErrorDetails

from engine.expressions import (
    ExpressionError,
    JsonPath,
    PlaybookData,
    Template,
    compile_path,
    compile_template,
    is_template,
)
from engine.expressions.bounds import check_size
from engine.values import MISSING, Json

if TYPE_CHECKING:
    from engine.task_types.base import Config

type Location = tuple[str | int, ...]
type Renderer = Callable[[PlaybookData], Json]

NEVER_RENDERED = frozenset({"path", "task", "port", "code", "literal"})


def dotted(location: Location) -> str:
    return ".".join(map(str, location))


def explain(error: ErrorDetails) -> str:
    """Put one of pydantic's complaints in an analyst's words."""
    match error["type"]:
        case "missing":
            return "This is required"
        case "extra_forbidden":
            return f"There is no setting called “{error['loc'][-1]}”"
        case "model_type" | "dict_type":
            return "This should be an object"
        case _:
            return error["msg"].removeprefix("Value error, ").replace("Input should", "This should")


@cache
def _schema(model: type[BaseModel]) -> dict[str, Any]:
    return model.model_json_schema()


def walk(config: Json, model: type[BaseModel]) -> Iterator[tuple[Location, str | None, str]]:
    """Yield each piece of text in a config, finished or not, with its place and its widget."""
    definitions = _schema(model).get("$defs", {})

    def alternatives(schema: Json) -> Iterator[dict[str, Any]]:
        if isinstance(schema, dict):
            yield schema
            if "$ref" in schema:
                yield from alternatives(definitions[schema["$ref"].rpartition("/")[2]])
            for option in (*schema.get("anyOf", ()), *schema.get("oneOf", ())):
                yield from alternatives(option)

    def visit(value: Json, schemas: list[Json], at: Location, widget: str | None) -> Iterator[Any]:
        options = [option for schema in schemas for option in alternatives(schema)]
        widget = next((option["x-widget"] for option in options if "x-widget" in option), widget)
        if isinstance(value, str):
            yield at, widget, value
        elif isinstance(value, list):
            inner = [option.get("items") for option in options]
            for index, item in enumerate(value):
                yield from visit(item, inner, (*at, index), widget)
        elif isinstance(value, dict):
            for key, item in value.items():
                inner = [
                    one.get("properties", {}).get(key, one.get("additionalProperties")) for one in options
                ]
                yield from visit(item, inner, (*at, key), widget)

    return visit(config, [_schema(model)], (), None)


@cache
def _field(model: type[BaseModel], location: Location) -> FieldInfo:
    field = next(info for info in model.model_fields.values() if info.alias == location[0])
    rest = tuple(step for step in location[1:] if isinstance(step, str))
    return (
        _field(next(iter(get_args(field.annotation)), cast(Any, field.annotation)), rest) if rest else field
    )


@cache
def _adapter(model: type[BaseModel], location: Location) -> TypeAdapter[Any]:
    field = _field(model, location)
    return TypeAdapter(cast(Any, Annotated)[field.annotation, *field.metadata, None])


def _misfit(error: ValidationError, at: Location = ()) -> ExpressionError:
    first = error.errors()[0]
    where = dotted((*at, *first["loc"])) or "settings"
    return ExpressionError(
        f"{where}: {explain(first)}" + (f", not {first['input']!r:.80}" if at or first["loc"] else "")
    )


class Settings[C: Config]:
    def __init__(self, model: type[C], config: dict[str, Json]) -> None:
        self.model, self.config = model, config
        self.templates: dict[Location, Template] = {}
        self.paths: dict[Location, JsonPath] = {}
        self.port_names: list[str] = []
        self.errors: list[tuple[str, str]] = []
        """The dotted field and message of all that keeps these settings from being used."""
        for location, widget, text in walk(config, model) if config else ():
            self._compile(location, widget, text)
        self._validated = self._validate()

    def _compile(self, location: Location, widget: str | None, text: str) -> None:
        try:
            if widget == "path" and text:
                self.paths[location] = compile_path(text)
            elif widget == "port" and text:
                self.port_names.append(text)
            elif widget not in NEVER_RENDERED and is_template(text):
                self.templates[location] = compile_template(text, url=widget == "url", html=widget == "html")
        except ExpressionError as error:
            self.errors.append((dotted(location), str(error)))

    def _validate(self) -> C | None:
        try:
            return self.model.model_validate(self.config)
        except ValidationError as invalid:
            for error in invalid.errors():
                location = error["loc"]
                rendered_later = error["type"] != "extra_forbidden" and any(
                    location[:length] in self.templates for length in range(len(location) + 1)
                )
                if not rendered_later and dotted(location) not in dict(self.errors):
                    self.errors.append((dotted(location), explain(error)))
            return None

    @property
    def references(self) -> list[tuple[str, str]]:
        """Each task that a template or path names, with the field that names it."""
        named = [
            (dotted(at), name) for at, template in self.templates.items() for name in sorted(template.tasks)
        ]
        return named + [(dotted(at), path.task) for at, path in self.paths.items() if path.task]

    @cached_property
    def fixed(self) -> C:
        """The settings as written. Read only those that cannot hold a template."""
        return self._validated or cast(C, self._construct(self.model, self.config))

    @classmethod
    def _construct(cls, model: type[BaseModel], config: dict[str, Json]) -> BaseModel:
        values = {}
        for name, field in model.model_fields.items():
            if (value := config.get(field.alias or name, MISSING)) is MISSING:
                continue
            try:
                values[name] = _adapter(model, (field.alias or name,)).validate_python(value)
            except ValidationError:
                inner = field.annotation
                nested = isinstance(value, dict) and isinstance(inner, type) and issubclass(inner, BaseModel)
                values[name] = cls._construct(cast(Any, inner), value) if nested else value
        return model.model_construct(**values)

    def path(self, *location: str | int) -> JsonPath | None:
        """The compiled path of a `path` setting, or of its default."""
        if location in self.paths or isinstance(location[-1], int):
            return self.paths.get(location)
        default = _field(self.model, location).default
        return compile_path(default) if isinstance(default, str) and default else None

    def written(self, *location: str | int) -> Json:
        """One setting as it stands in the document, or MISSING."""
        raw: Json = self.config
        for step in location:
            raw = raw[step] if isinstance(step, int) else raw.get(step, MISSING)
        return raw

    def value(self, *location: str | int) -> Renderer:
        """Return a function that renders and checks one setting alone."""
        raw, field = self.written(*location), _field(self.model, location)
        if raw is MISSING:
            default = field.get_default(call_default_factory=True)
            return lambda data: default
        render = self._renderer(raw, location)
        if field.annotation is Any:
            return render
        check = _adapter(self.model, location).validate_python

        def checked(data: PlaybookData) -> Json:
            try:
                return check(render(data))
            except ValidationError as error:
                raise _misfit(error, location) from None

        return checked

    def render(self, data: PlaybookData) -> C:
        if not self.templates:
            return self.fixed
        try:
            return self.model.model_validate(check_size(self.render_json(data)))
        except ValidationError as error:
            raise _misfit(error) from None

    @cached_property
    def render_json(self) -> Renderer:
        """Renders the config as written, with no defaults and no checks."""
        return self._renderer(self.config, ())

    @cached_property
    def _above_templates(self) -> set[Location]:
        return {at[:length] for at in self.templates for length in range(len(at))}

    def _renderer(self, value: Json, at: Location) -> Renderer:
        if at in self.templates:
            return self.templates[at].render
        if at not in self._above_templates:
            return lambda data: value
        parts = value.items() if isinstance(value, dict) else enumerate(value)
        fields = [(key, self._renderer(part, (*at, key))) for key, part in parts]
        if isinstance(value, list):
            return lambda data: [render(data) for _, render in fields]
        return lambda data: {key: render(data) for key, render in fields}
