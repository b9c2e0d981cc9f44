"""What every task type declares."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, ClassVar, Literal, Self

from pydantic import ConfigDict, GetJsonSchemaHandler
from pydantic_core import CoreSchema

from engine.document import Model
from engine.outcomes import Outcome
from engine.values import Json

if TYPE_CHECKING:
    from engine.expressions import PlaybookData
    from engine.settings import Settings

type Category = Literal["Flow", "Joins", "Data", "Actions"]
type Catalog = Mapping[str, type[TaskType[Any]]]


@dataclass(frozen=True)
class Widget:
    """Says what kind of setting a field is: `Annotated[str, Widget("path")]`. Unmarked, it is a template.

    What is inside a field has that field's kind, unless it is marked itself.

    Templates:      `template`, `url` (values are percent-encoded), `html` (values are escaped),
                    `condition`, `text` (many lines), `playbook`, `connection`
    Never rendered: `path` (a bare JSONPath), `task` (a task's name), `port`, `code`, `literal`
    """

    kind: Literal[
        "template",
        "url",
        "html",
        "condition",
        "text",
        "playbook",
        "connection",
        "path",
        "task",
        "port",
        "code",
        "literal",
    ]

    def __get_pydantic_json_schema__(
        self, schema: CoreSchema, handler: GetJsonSchemaHandler
    ) -> dict[str, Any]:
        return handler(schema) | {"x-widget": self.kind}


class Config(Model):
    """A type's settings, typed as they are once rendered. Each field's docstring is its help text."""

    model_config = ConfigDict(coerce_numbers_to_str=True)


class TaskType[C: Config]:
    """One object is made for each task of a version, and serves all its instances."""

    name: ClassVar[str]
    title: ClassVar[str]
    summary: ClassVar[str]
    category: ClassVar[Category]
    icon: ClassVar[str]
    """The name of a Tabler icon."""
    keywords: ClassVar[tuple[str, ...]] = ()
    config: ClassVar[type[Config]] = Config
    is_join: ClassVar[bool] = False
    """Joins have no run mode, and one that waits takes no place of an Unwind's `concurrency`."""
    default_ports: ClassVar[tuple[str, ...]] = ("next",)

    def __init__(self, settings: Settings[C]) -> None:
        self.settings = settings

    def ports(self) -> tuple[str, ...]:
        """The ports besides `error`."""
        return self.default_ports


class PureTask[C: Config](TaskType[C]):
    """A task with no effect outside its run. The conductor carries it out on the spot."""

    def run(self, data: PlaybookData) -> Outcome:
        """May raise `ExpressionError`, which fails the instance."""
        raise NotImplementedError


class OutsideTask[C: Config](TaskType[C]):
    """A task that the conductor hands to the runtime as a `Call`."""

    takes_turns: ClassVar[bool] = True
    """Whether its calls count towards `Limits.calls_at_once`."""

    def for_one_run(self) -> Self:
        """What makes one run's payloads. A type that remembers what it has rendered gives a new object."""
        return self

    def payload(self, data: PlaybookData) -> Json:
        """All that the runtime needs to carry it out. May raise `ExpressionError`."""
        return self.settings.render(data).model_dump(mode="python")

    def inputs(self, data: PlaybookData) -> Json:
        """All that its outcome depends on. A rerun reuses a call only if this is the same."""
        return self.payload(data)

    def meeting(self, inputs: Json) -> Hashable:
        """For a join: what the arrivals that wait for each other have in common."""
        return None


class OutsideTypes(dict[TaskType[Any], OutsideTask[Any] | None]):
    """By a task's type, the object that makes its payloads in one run. None if it makes no calls."""

    def __missing__(self, kind: TaskType[Any]) -> OutsideTask[Any] | None:
        own = self[kind] = kind.for_one_run() if isinstance(kind, OutsideTask) else None
        return own
