"""A progress bar for long work."""

import importlib
from typing import Any

SECONDS_BEFORE_PROGRESS = 2


def progress_bar(description: str, total: int, unit: str, *, wanted: bool = True) -> Any:
    """Shown in a terminal or a notebook, once the work has taken a while; never in a log."""
    return importlib.import_module("tqdm.auto" if wanted else "tqdm").tqdm(
        desc=description,
        total=total,
        unit=unit,
        unit_scale=True,
        delay=SECONDS_BEFORE_PROGRESS,
        leave=False,
        disable=None if wanted else True,
    )
