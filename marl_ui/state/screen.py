"""A page's experiment and view options: kept in the session, and mirrored in the address bar."""

import time
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar
from urllib.parse import urlencode

import streamlit as st
from pydantic import BaseModel, ConfigDict, ValidationError

from marl_core import Experiment
from marl_core.games import Game
from marl_ui import links, presets, waiting
from marl_ui.shell import page_file
from marl_ui.text import problem

ECHO_SECONDS = 1.5  # for so long, an older address from the browser is lag and not "back"


class Options(BaseModel):
    """What a page shows of its experiment. Each page adds its own fields."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, defer_build=True)


View = TypeVar("View", bound=Options)
# A page defines its class again at each rerun, and building a validator takes 5 ms.
_views: dict[str, Any] = {}


@dataclass
class _State:
    experiment: Experiment | None
    options: dict[str, Any] = field(default_factory=dict)
    problems: list[str] = field(default_factory=list)
    link: dict[str, str] = field(default_factory=dict)
    changed_at: float = -ECHO_SECONDS


class Bench(Generic[View]):
    """`usual` gives the page's experiment for a game, and `check` refuses what it cannot show."""

    def __init__(
        self,
        page: str,
        view: type[View],
        default: Callable[[], Experiment] | None = None,
        usual: Callable[[Game], Experiment] | None = None,
        check: Callable[[Experiment], object] = lambda _: None,
    ) -> None:
        self.page, self._usual, self._check = page, usual, check
        self._view: type[View] = _views.setdefault(page, view)
        if page not in st.session_state:
            st.session_state[page] = _State(default() if default else None)
        self._state: _State = st.session_state[page]
        arrived = st.session_state.get("page") != page
        st.session_state["page"] = page

        params = st.query_params.to_dict()
        settled = time.monotonic() - self._state.changed_at > ECHO_SECONDS
        if handed := st.session_state.pop("handed over", None):
            self._state.options = {}
            self.attempt(self.set, handed)
        elif params and params != self._state.link and (arrived or settled):
            self._open(params, default() if default else None)
        self.publish()

    @property
    def experiment(self) -> Experiment:
        assert self._state.experiment
        return self._state.experiment

    @property
    def options(self) -> View:
        return self._view(**self._state.options)

    @property
    def link(self) -> dict[str, str]:
        """Empty if it would be too long."""
        return self._state.link

    def _open(self, params: dict[str, str], default: Experiment | None) -> None:
        reader = links.Reader(params)
        if default and self._usual:
            opened = reader.experiment(default, self._usual)
            self._state.experiment = reader.attempt("experiment", self._checked, opened) or default
        self._state.options = {}
        for name, text in reader.unread.items():
            reader.attempt(name[:40], self._set_option, name, links.read_value(text))
        self._state.problems += reader.problems[:5]

    def _checked(self, experiment: Experiment) -> Experiment:
        if self._usual and experiment.game != self.experiment.game:
            self._usual(experiment.game)
        self._check(experiment)
        presets.check_showable(experiment)
        return experiment

    def accepts(self, experiment: Experiment) -> bool:
        try:
            return bool(self._usual and self._checked(experiment))
        except ValueError:
            return False

    def _set_option(self, name: str, value: Any) -> None:
        try:
            self._view(**{name: value})
        except ValidationError as error:
            reason = error.errors()[0]["msg"].replace(
                "Extra inputs are not permitted", "it is unknown"
            )
            raise ValueError(reason.removeprefix("Value error, ").replace("Input", "it")) from None
        self._state.options[name] = value

    def publish(self) -> None:
        link = links.to_params(self._state.experiment, self.options.model_dump(mode="json"))
        self._state.link = link if len(urlencode(link)) <= links.MAX_LINK else {}
        if self._state.link != st.query_params.to_dict():
            st.query_params.from_dict(self._state.link)
            self._state.changed_at = time.monotonic()

    def report(self) -> None:
        """Show what was refused since the last run. The container keeps the page's shape."""
        with st.container():
            for message in self._state.problems:
                problem(message)
        self._state.problems.clear()

    def attempt(self, action: Callable[..., object], *values: Any) -> None:
        """Make a change. If it is refused the page says why, and everything stays as it was."""
        self._state.changed_at = time.monotonic()
        try:
            action(*values)
        except ValueError as error:
            self._state.problems.append(str(error))

    def set(self, experiment: Experiment) -> None:
        if experiment != self._state.experiment:
            self._state.experiment = self._checked(experiment)
            waiting.cancel_all()

    def change(self, **changes: Any) -> None:
        self.set(self.experiment.but(**changes))

    def show(self, **options: Any) -> None:
        for name, value in options.items():
            self._set_option(name, value)


def open_in(page: str, experiment: Experiment) -> None:
    """By way of the session, which unlike a link holds an experiment of any size."""
    st.session_state["handed over"] = experiment
    st.switch_page(page_file(page))
