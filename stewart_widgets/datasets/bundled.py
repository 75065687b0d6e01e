"""The data sets that ship with the package. data/README.md gives their sources in full."""

from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from stewart_widgets.errors import unknown_name
from stewart_widgets.formatting.docstrings import documented

SYNTHETIC_NOTE = (
    "These data are synthetic. They agree with the published table by construction, which is no "
    "replication; the signs are assumed, and nothing about real couples follows from them."
)


def data_file(name: str) -> Path:
    """Where a bundled file is: inside an installed package, beside it in a checkout."""
    package = Path(__file__).parents[1]
    installed = package / "data"
    return (installed if installed.is_dir() else package.parent / "data") / name


@dataclass(frozen=True)
class Dataset:
    """What a bundled data set is, and the model that is usually fitted to it."""

    file: str
    title: str
    response: str
    credit: str
    spare_columns: tuple[str, ...] = ()
    synthetic: bool = False

    @property
    def predictors(self) -> tuple[str, ...]:
        """The usual predictors: every column but the response and the spare ones."""
        columns = pd.read_csv(data_file(self.file), nrows=0).columns
        return tuple(columns.drop([self.response, *self.spare_columns]))


DATASETS = {
    "bodyfat": Dataset(
        "bodyfat.csv",
        title="Body fat of 20 women",
        response="bodyfat",
        credit="Neter, Wasserman and Kutner (1985)",
    ),
    "longley": Dataset(
        "longley.csv",
        title="Employment in the United States, 1947–1962",
        response="employed",
        credit="Longley (1967)",
    ),
    "hald": Dataset(
        "hald.csv",
        title="Heat given off by 13 setting cements",
        response="y",
        credit="Woods, Steinour and Starke (1932), known through Hald's textbook",
    ),
    "theil": Dataset(
        "theil.csv",
        title="Textile consumption in the Netherlands, 1923–1939",
        response="consume",
        credit="Theil (1971)",
        spare_columns=("year",),
    ),
    "card": Dataset(
        "card.csv",
        title="Wages and schooling of 3,010 young men in 1976",
        response="lwage",
        credit="Card (1995), from the National Longitudinal Survey of Young Men",
        spare_columns=("age", "weight", "region", *(f"reg66{n}" for n in range(1, 10))),
    ),
    "penguins": Dataset(
        "penguins.csv",
        title="Which of 344 penguins are Chinstraps",
        response="chinstrap",
        credit="Gorman, Williams and Fraser (2014), and Palmer Station Antarctica LTER",
        spare_columns=("species", "island", "bill_depth_mm", "sex", "year"),
    ),
    "grunfeld": Dataset(
        "grunfeld.csv",
        title="Investment by 11 American firms, 1935–1954",
        response="invest",
        credit="Grunfeld's thesis, as recovered by Kleiber and Zeileis",
        spare_columns=("firm", "year"),
    ),
    "davis": Dataset(
        "davis.csv",
        title="Measured and reported heights and weights of 200 people",
        response="weight",
        credit="Davis (1990), by way of Fox and Weisberg's carData",
        spare_columns=("sex", "repwt"),
    ),
    "nsfh_synthetic": Dataset(
        "nsfh_synthetic.csv",
        title="Couple disagreement (synthetic)",
        response="disagreement",
        credit="Synthetic, built to match a table from the National Survey of Families and "
        "Households",
        synthetic=True,
    ),
}


@documented
def load(name: str) -> pd.DataFrame:
    """Return a fresh copy of a bundled data set.

    The book's page on the data gives each one's source and the meaning of its columns.

    Parameters
    ----------
    name : str
        One of these.

        - "bodyfat": the body fat of 20 women.
        - "longley": employment in the United States, 1947–1962.
        - "hald": the heat given off by 13 setting cements.
        - "theil": textile consumption in the Netherlands, 1923–1939.
        - "card": the wages and schooling of 3,010 young men.
        - "penguins": the species and sizes of 344 penguins.
        - "grunfeld": investment by 11 firms, 1935–1954.
        - "davis": the measured and reported heights and weights of 200 people.
        - "nsfh_synthetic": synthetic couples, and how much they disagree.

    Returns
    -------
    DataFrame
        Synthetic data says so in ``attrs["note"]``, which every result made from it displays.

    Raises
    ------
    StewartError
        If there is no data set of that name.

    See Also
    --------
    read : Opens a file of your own.

    Examples
    --------
    >>> import stewart_widgets as sw
    >>> sw.load("bodyfat").columns.tolist()
    ['triceps', 'thigh', 'midarm', 'bodyfat']
    """
    if not isinstance(name, str) or name not in DATASETS:
        raise unknown_name("data set", name, DATASETS)
    frame = pd.read_csv(data_file(DATASETS[name].file))
    if DATASETS[name].synthetic:
        frame.attrs["note"] = SYNTHETIC_NOTE
    return frame
