"""One summary feeds a result's terminal and notebook displays."""

from abc import abstractmethod

from stewart_widgets.formatting.docstrings import Result
from stewart_widgets.formatting.tables import Summary


class Displayed(Result):
    """Base of every result. Dataclasses that extend it pass ``repr=False``."""

    @abstractmethod
    def summary(self, *, full: bool = False) -> Summary:
        """The paragraphs and tables to show; long tables are cut short unless `full`."""

    def __repr__(self) -> str:
        return repr(self.summary())

    def _repr_html_(self) -> str:
        return self.summary()._repr_html_()
