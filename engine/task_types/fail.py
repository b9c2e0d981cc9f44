from typing import Annotated, Any

from engine.expressions import PlaybookData
from engine.expressions.bounds import check_size
from engine.outcomes import Done, Failed, Outcome
from engine.settings import Settings
from engine.task_types.base import Config, PureTask, Widget
from engine.task_types.condition import compile_test
from engine.values import dumps


class FailConfig(Config):
    message: Annotated[Any, Widget("text")] = "Failed"
    """What went wrong, for whoever reads the run."""
    when: Annotated[Any, Widget("condition")] = True
    """Fail only if this holds. Otherwise the path passes on."""


class Fail(PureTask[FailConfig]):
    name = "fail"
    title = "Fail"
    summary = "Fails this path with a message, always or when a test holds."
    category = "Flow"
    icon = "alert-octagon"
    keywords = ("error", "throw", "assert", "stop", "guard")
    config = FailConfig

    def __init__(self, settings: Settings[FailConfig]) -> None:
        super().__init__(settings)
        self.holds = compile_test(settings, "when")
        self.message = settings.value("message")

    def run(self, data: PlaybookData) -> Outcome:
        if not self.holds(data):
            return Done()
        message = self.message(data)
        return Failed(message if isinstance(message, str) else dumps(check_size(message)), "failed")
