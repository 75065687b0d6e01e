"""What reaches the terminal: errors in the command line's terms, in any encoding."""

import atexit
import codecs
import gc
import io
import re
import sys
from typing import Any

import click

from stewart_widgets.errors import StewartError
from stewart_widgets.formatting.calls import reworded, without_calls
from stewart_widgets.formatting.tables import Summary
from stewart_widgets.formatting.text import printable, summary_text

OBJECTS_BETWEEN_COLLECTIONS = 200_000
_SPELLED = {
    **{"λ": "lambda", "²": "^2", "∞": "inf", "△": "+", "▲": "!", "≈": "~", "≤": "<=", "≥": ">="},
    **{"·": "*", "×": "x", "–": "-", "−": "-", "…": "...", "“": '"', "”": '"'},
}
_KEYWORD = re.compile(
    r"(?<= )(sheet|encoding|separator|decimal|header|text|missing|response|weights|scaling"
    r"|cov|cluster|family|offset|focus|unpenalized|vif_limit)=(?=(\W|\d))"
)
_PHRASES = {
    "overwrite=True (--overwrite on the command line)": "--overwrite",
    "header=False": "--no-header",
    "labels=False": "--no-labels",
    "keep_rows=": "--keep-row",
    "or a formula 'y ~ a + b'": 'or --formula "y ~ a + b"',
    "response='name'": "--response NAME",
    "Call sw.Design.from_correlation(table, n=…), where n": "Pass --correlations N, where N",
    "sw.diagnose(path)": "stewart diagnose",
    "vif_limit must": "--vif-limit must",
    "read the file with missing=": "pass missing=",
    "put it in C() in a formula": "name it with --factor",
    "only if a formula names": "only if --predictor or --formula names",
    "Fixed effects after '|'": "Fixed effects",
    ", or convert them with pd.to_datetime(..., format=)": "",
}
_PATTERNS: dict[str, Any] = {
    r"header=\[(\d+), (\d+)\]": r"--header \1 --header \2",
    r"missing=\[([^,\]]+)\]": r"missing=\1",
    r"unpenalized=\[(.*?)\]": lambda found: (
        "--unpenalized " + found[1].replace("', '", "' --unpenalized '")
    ),
    r"write C\((.*)\) among the predictors": r"name \1 with --factor",
    r"in backticks: `.*`\.": r"\g<0> Put the whole formula in single quotes, so that the shell "
    "leaves them alone; or name the columns with --response and --predictor.",
}
_CALLS = {
    "ridge": "ridge (see stewart report)",
    "select": "“Drop by VIF” in stewart app",
    "ols": "stewart ols",
    "contrast": 'stewart ols --contrast "{}"',
}


def in_options(message: str) -> str:
    """Reword a remedy that names Python keywords.

    >>> in_options('Pass decimal="," or header=[1, 2], or check sheet=.')
    'Pass --decimal "," or --header 1 --header 2, or check --sheet.'
    """
    for python, option in _PHRASES.items():
        message = message.replace(python, option)
    for pattern, wording in _PATTERNS.items():
        message = re.sub(pattern, wording, message)
    return _KEYWORD.sub(
        lambda found: f"--{found[1].replace('_', '-')}" + " " * (found[2] not in " .,"),
        without_calls(message, **_CALLS),
    )


def for_terminal(summary: Summary) -> str:
    return summary_text(reworded(summary, in_options))


def _spell(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeEncodeError)
    missing = error.object[error.start : error.end]
    spelled = (_SPELLED.get(each) or ascii(each)[1:-1] for each in missing)
    return "".join(spelled), error.end


class Commands(click.Group):
    """Commands whose errors are one message, and whose symbols any console can show."""

    def main(self, *args: Any, **options: Any) -> Any:
        # A command's objects nearly all live to its end, so most searches for garbage find none.
        gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
        atexit.register(gc.freeze)
        codecs.register_error("stewart", _spell)
        for stream in (sys.stdout, sys.stderr):
            if isinstance(stream, io.TextIOWrapper):
                stream.reconfigure(errors="stewart")
        return super().main(*args, **options)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except StewartError as error:
            lines = in_options(str(error)).splitlines()
            raise click.ClickException("\n".join(map(printable, lines))) from error
        except MemoryError as error:
            raise click.ClickException("There is not enough memory for these data.") from error
        except BrokenPipeError:
            raise  # click ends quietly
        except OSError as error:
            raise click.ClickException(printable(str(error))) from error
