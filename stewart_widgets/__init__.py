"""Diagnose and teach collinearity.

Each of these takes a DataFrame, an array, a file's path or a fitted model, and has its own help.

diagnose       A verdict in plain words, with VIFs, Stewart indices and condition indices.
ols            Estimates, with classical, robust or clustered standard errors.
ridge          The ridge path, and rules for choosing λ.
compare        Least squares, ridge and principal components side by side.
select         Drops terms by their VIFs, and shows what that cost.
RidgeExplorer  A slider for λ, in a notebook.

`read` reads a spreadsheet or data file, and `load` gives the bundled data. `plots` draws a result,
`export` writes its table for a paper, and `Workbench` does all this with no code. The widgets whose
names end in Lab are for teaching.

Examples
--------
>>> import stewart_widgets as sw
>>> d = sw.diagnose(sw.load("bodyfat"), "bodyfat ~ triceps + thigh + midarm")
>>> d.verdict.headline
'Severe collinearity harms triceps, thigh and midarm.'
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
