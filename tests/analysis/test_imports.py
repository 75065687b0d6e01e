"""A first diagnosis stays light, and changes no setting."""

import subprocess
import sys

SCRIPT = """
import sys, warnings
import numpy as np, pandas as pd

def settings():
    return np.geterr(), np.get_printoptions(), list(warnings.filters), pd.options.display.width

before = settings()
import stewart_widgets as sw
d = sw.diagnose(sw.load("bodyfat"), response="bodyfat")
repr(d), d._repr_html_()
assert settings() == before
# A lazy stand-in is listed before its code has run, and becomes a plain module when it does.
print(*(name for name, module in list(sys.modules.items()) if type(module) is type(sys)))
"""
HEAVY = ["matplotlib", "formulaic", "scipy.optimize", "scipy.linalg", "ipywidgets", "anywidget"]
HEAVY += ["stewart_widgets.widgets", "stewart_widgets.views", "statsmodels", "dask", "nbformat"]


def printed_by(script):
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout.split()


def test_import_and_a_displayed_diagnosis_load_nothing_heavy():
    loaded = set(printed_by(SCRIPT))
    assert "stewart_widgets.analysis.diagnostics" in loaded
    # Intervals need scipy.special, which in an older scipy loads scipy.linalg itself.
    loaded -= set(printed_by("import sys, scipy.special; print(*sys.modules)"))
    assert [name for name in loaded if name.startswith(tuple(HEAVY))] == []
