"""The workbench as a widget: a panel that shows HTML and sends actions, and the ridge explorer."""

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import anywidget
import ipywidgets
import pandas as pd
import traitlets

from stewart_widgets.analysis.diagnostics import Diagnostics
from stewart_widgets.analysis.thresholds import checked_vif_limit
from stewart_widgets.errors import StewartError, unknown_name
from stewart_widgets.formatting.docstrings import ListsDocumented, documented
from stewart_widgets.formatting.markup import table_style
from stewart_widgets.inputs.design import Design
from stewart_widgets.numerics.bounds import VIF_LIMIT
from stewart_widgets.widgets.ridge_explorer import RidgeExplorer
from stewart_widgets.workbench.controller import Controller, in_words
from stewart_widgets.workbench.sources import AnySource, Bundled, GivenFrame, UserFile, call


def _asset(name: str) -> str:
    return Path(__file__).with_name(name).read_text(encoding="utf-8")


class _Panel(anywidget.AnyWidget):
    _esm = _asset("patch.js") + _asset("panel.js")
    sheet = traitlets.Unicode(table_style() + _asset("panel.css")).tag(sync=True)
    page_sheet = traitlets.Unicode().tag(sync=True)
    restart = traitlets.Unicode().tag(sync=True)
    markup = traitlets.Unicode().tag(sync=True)


@documented
class Workbench(ListsDocumented, ipywidgets.VBox):
    """Open a file, give each column a role, try remedies, and download the result.

    ``stewart app`` serves it as a web page. It needs a running kernel.

    Parameters
    ----------
    path : str, path or DataFrame, optional
        The data to start with, in place of the body fat data.
    vif_limit : float, default 10
        Where the VIF limit starts.

    Attributes
    ----------
    data : DataFrame or None
        A copy of the table; None until there is one.
    design : Design or None
        The present model, after any remedies, for any other function.
    diagnosis : Diagnostics or None
        That model's diagnosis.
    explorer : RidgeExplorer or None
        That model's λ slider, if it has a response.
    code : str
    error : str
        The message on show, if any. A file that cannot be read is explained here, not raised.

    Methods
    -------
    choose
    close
        Take the widget off the screen and out of the kernel.

    See Also
    --------
    diagnose : The same verdict, from code.
    report_html : The page that the workbench downloads.

    Examples
    --------
    >>> import stewart_widgets as sw
    >>> bench = sw.Workbench()
    >>> bench.choose(predictors=["triceps", "midarm"])
    >>> bench.diagnosis.vif.round(2).to_dict()
    {'triceps': 1.27, 'midarm': 1.27}
    >>> print(bench.code.splitlines()[3])
    model = sw.Design(data, 'bodyfat ~ triceps + midarm')
    """

    _WAY_ROUND = 'Open it from the disk instead, with sw.Workbench("its path").'
    _RESTART = "Run the cell again."
    _PAGE_SHEET = ""

    def __init__(
        self,
        path: str | os.PathLike[str] | pd.DataFrame | None = None,
        *,
        vif_limit: float = VIF_LIMIT,
    ) -> None:
        self._explorer: RidgeExplorer | None = None
        self._controller = Controller(_source(path), self._WAY_ROUND)
        self._controller.session.set_vif_limit(vif_limit)
        self._panel = _Panel(restart=self._RESTART, page_sheet=self._PAGE_SHEET)
        self._panel.on_msg(self._answer)
        super().__init__([self._panel], layout={"max_width": "66rem"})
        self._show()

    @property
    def data(self) -> pd.DataFrame | None:
        table = self._controller.session.table
        return table.frame.copy() if table else None

    @property
    def design(self) -> Design | None:
        stage = self._controller.session.stage
        return stage.design if stage else None

    @property
    def diagnosis(self) -> Diagnostics | None:
        stage = self._controller.session.stage
        return stage.diagnosis if stage else None

    @property
    def explorer(self) -> RidgeExplorer | None:
        # Made on demand, since it takes longer to draw than all the rest.
        stage = self._controller.session.stage
        if self._explorer is None and stage and stage.design.response is not None:
            sliding = self._controller.takeaway.sliding
            self._explorer = RidgeExplorer(stage.design, labels=stage.labels, **sliding)
            self._explorer.observe(self._follow_ridge, ["lam", "scaling"])
        return self._explorer

    @property
    def error(self) -> str:
        return self._controller.refusal or self._controller.session.problem

    @property
    def code(self) -> str:
        """The Python that reproduces what is on show; empty while there is no result."""
        if self.design is None:
            return ""
        takeaway = self._controller.takeaway
        units = {"units": self._explorer.units} if self._explorer else {}
        slider = (
            f"explorer = {call('RidgeExplorer', 'model', **takeaway.sliding, **units)}\nexplorer"
        )
        return (takeaway.script() + f"\n{slider}" * bool(takeaway.ridge)).rstrip()

    @documented
    def choose(
        self,
        *,
        response: str | None = None,
        predictors: Iterable[str] | None = None,
        factors: Iterable[str] | None = None,
        fixed_effects: Iterable[str] | None = None,
        weights: str | None = None,
        **settings: Any,
    ) -> None:
        """Set the controls of the Model step from Python. What is not named stays as it is.

        Parameters
        ----------
        response : str, optional
            The response's column.
        predictors : list of str, optional
            All the numeric predictors. Other columns that had this role become unused.
        factors : list of str, optional
            All the categorical predictors, in the same way.
        fixed_effects : list of str, optional
            All the columns whose groups are absorbed, in the same way.
        weights : str, optional
            The column of weights.
        **settings
            Any of `family` (by its name), `intercept`, `focus` and `vif_limit`, which mean what
            they do in `diagnose`.

        Raises
        ------
        StewartError
            If there is no table yet, or a column or a setting is unknown.

        Examples
        --------
        >>> import stewart_widgets as sw
        >>> bench = sw.Workbench(sw.load("grunfeld"))
        >>> bench.choose(response="invest", fixed_effects=["firm", "year"])
        >>> bench.design.absorbed
        ('firm', 'year')
        """
        session = self._controller.session
        table, choices = session.require_table(), session.choices
        named = {"predictor": predictors, "factor": factors, "fixed effect": fixed_effects}
        for role, names in {**named, "response": response, "weight": weights}.items():
            if names is not None:
                unused = dict.fromkeys(choices.having(table, role) * (role in named), "unused")
                choices = replace(choices, given={**choices.given, **unused})
                for name in [names] if isinstance(names, str) else names:
                    choices = choices.with_role(table, name, role)
        checks: dict[str, Any] = {
            "family": lambda family: family and str(family),
            "intercept": bool,
            "focus": lambda x: tuple(map(table.raw.find, [x] if isinstance(x, str) else x)),
            "vif_limit": checked_vif_limit,
        }
        for name in settings.keys() - checks.keys():
            raise unknown_name("setting", name, checks)
        session.choose(replace(choices, **{k: checks[k](x) for k, x in settings.items()}))
        self._controller.refusal = ""
        self._show()

    def close(self) -> None:
        for part in (getattr(self, "_explorer", None), getattr(self, "_panel", None)):
            if part is not None:
                part.close()
        super().close()

    def __repr__(self) -> str:
        return "Workbench()"

    def _follow_ridge(self, change: Any) -> None:
        if (slider := self._explorer) and slider is change.owner:
            self._controller.set_ridge(lam=slider.lam, scaling=slider.scaling)
            self._show()

    def _answer(self, _: object, message: Mapping[str, Any], buffers: Sequence[Any]) -> None:
        controller, before = self._controller, self.design
        file = controller.act(message["action"], b"".join(buffers or ()))
        if controller.step == "remedies" and self.design is not before:
            # The bars come from the reduced model, and need not wait for a verdict that reads rows.
            self._panel.markup = controller.html(with_verdict=False)
        if not controller.is_receiving:
            self._show()
        reply = {"answers": message["id"], "more": controller.is_receiving}
        self._panel.send(reply | {"file": file and file[0]}, [file[1]] if file else None)

    def _show(self) -> None:
        controller, old = self._controller, self._explorer
        limit = controller.session.choices.vif_limit
        if old is not None and (old.path.design, old.path.vif_limit) != (self.design, limit):
            self.children, self._explorer = [self._panel], None
            old.close()
        slider = None
        try:
            slider = self.explorer if controller.step == "ridge" else None
        except Exception as fault:
            controller.refusal = in_words(fault)
        self._panel.markup = controller.html()
        self.children = [self._panel, *filter(None, [slider])]


class ServedWorkbench(Workbench):
    """As ``stewart app`` shows it: the whole page, for someone who has no notebook."""

    _WAY_ROUND = "Open it from the disk instead: start the app as “stewart app FILE”."
    _RESTART = "Start “stewart app” again, and open the address that it prints."
    _PAGE_SHEET = _asset("page.css")


def _source(given: Any) -> AnySource:
    if given is None:
        return Bundled("bodyfat")
    if isinstance(given, pd.DataFrame):
        return GivenFrame(given.copy())
    if isinstance(given, str | os.PathLike):
        return UserFile(os.fspath(given))
    raise StewartError(f"Workbench takes a path or a DataFrame, not a {type(given).__name__}.")
