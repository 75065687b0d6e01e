"""The works that docstrings and methods paragraphs cite."""

from dataclasses import dataclass

from stewart_widgets.formatting.numbers import listed


@dataclass(frozen=True)
class Reference:
    """An article in `source`, or with no `volume` a book that `source` published."""

    authors: str
    year: int
    title: str
    source: str
    volume: int | None = None
    pages: str = ""

    @property
    def cited(self) -> str:
        """Such as 'Fox and Monette 1992'."""
        names = [author.partition(",")[0] for author in self.authors.split("; ")]
        return f"{listed(names) if len(names) < 3 else f'{names[0]} et al.'} {self.year}"

    def __str__(self) -> str:
        where = f", {self.volume}, {self.pages}" if self.volume else ""
        authors = listed(self.authors.split("; "))
        return f"{authors} ({self.year}). {self.title}. {self.source}{where}."

    def bibtex(self, key: str) -> str:
        fields = {"author": self.authors.replace("; ", " and "), "title": f"{{{self.title}}}"}
        if self.volume:
            pages = self.pages.replace("–", "--")
            fields |= {"journal": self.source, "volume": str(self.volume), "pages": pages}
        else:
            fields["publisher"] = self.source
        lines = "".join(f"  {name} = {{{value}}},\n" for name, value in fields.items())
        kind = "article" if self.volume else "book"
        return f"@{kind}{{{key},\n{lines}  year = {{{self.year}}},\n}}\n"


REFERENCES = {
    "belsley1980": Reference(
        "Belsley, D. A.; Kuh, E.; Welsch, R. E.",
        1980,
        "Regression Diagnostics: Identifying Influential Data and Sources of Collinearity",
        "Wiley",
    ),
    "davis1990": Reference(
        "Davis, C.",
        1990,
        "Body image and weight preoccupation: a comparison between exercising and non-exercising "
        "women",
        "Appetite",
        15,
        "13–21",
    ),
    "demaris2004": Reference(
        "DeMaris, A.",
        2004,
        "Regression with Social Data: Modeling Continuous and Limited Response Variables",
        "Wiley",
    ),
    "fox1992": Reference(
        "Fox, J.; Monette, G.",
        1992,
        "Generalized collinearity diagnostics",
        "Journal of the American Statistical Association",
        87,
        "178–183",
    ),
    "golub1979": Reference(
        "Golub, G. H.; Heath, M.; Wahba, G.",
        1979,
        "Generalized cross-validation as a method for choosing a good ridge parameter",
        "Technometrics",
        21,
        "215–223",
    ),
    "hoerl1970": Reference(
        "Hoerl, A. E.; Kennard, R. W.",
        1970,
        "Ridge regression: biased estimation for nonorthogonal problems",
        "Technometrics",
        12,
        "55–67",
    ),
    "hoerl1975": Reference(
        "Hoerl, A. E.; Kennard, R. W.; Baldwin, K. F.",
        1975,
        "Ridge regression: some simulations",
        "Communications in Statistics",
        4,
        "105–123",
    ),
    "kerckhoff1974": Reference(
        "Kerckhoff, A. C.",
        1974,
        "Ambition and Attainment: A Study of Four Samples of American Boys",
        "American Sociological Association",
    ),
    "kibria2003": Reference(
        "Kibria, B. M. G.",
        2003,
        "Performance of some new ridge regression estimators",
        "Communications in Statistics: Simulation and Computation",
        32,
        "419–435",
    ),
    "kleiber2010": Reference(
        "Kleiber, C.; Zeileis, A.",
        2010,
        "The Grunfeld data at 50",
        "German Economic Review",
        11,
        "404–417",
    ),
    "lawless1976": Reference(
        "Lawless, J. F.; Wang, P.",
        1976,
        "A simulation study of ridge and other regression estimators",
        "Communications in Statistics: Theory and Methods",
        5,
        "307–323",
    ),
    "lecessie1992": Reference(
        "le Cessie, S.; van Houwelingen, J. C.",
        1992,
        "Ridge estimators in logistic regression",
        "Applied Statistics",
        41,
        "191–201",
    ),
    "liang1986": Reference(
        "Liang, K.-Y.; Zeger, S. L.",
        1986,
        "Longitudinal data analysis using generalized linear models",
        "Biometrika",
        73,
        "13–22",
    ),
    "mackinnon1985": Reference(
        "MacKinnon, J. G.; White, H.",
        1985,
        "Some heteroskedasticity-consistent covariance matrix estimators with improved finite "
        "sample properties",
        "Journal of Econometrics",
        29,
        "305–325",
    ),
    "marquardt1970": Reference(
        "Marquardt, D. W.",
        1970,
        "Generalized inverses, ridge regression, biased linear estimation, and nonlinear "
        "estimation",
        "Technometrics",
        12,
        "591–612",
    ),
    "rodriguez2021": Reference(
        "Rodríguez Sánchez, A.; Salmerón Gómez, R.; García García, C.",
        2021,
        "Obtaining a threshold for the Stewart index and its extension to ridge regression",
        "Computational Statistics",
        36,
        "1011–1029",
    ),
    "stewart1987": Reference(
        "Stewart, G. W.",
        1987,
        "Collinearity and least squares regression",
        "Statistical Science",
        2,
        "68–84",
    ),
    "white1980": Reference(
        "White, H.",
        1980,
        "A heteroskedasticity-consistent covariance matrix estimator and a direct test for "
        "heteroskedasticity",
        "Econometrica",
        48,
        "817–838",
    ),
}
