"""Set-up that the package's doctests need too, and which tests/conftest.py would not reach."""

import gc
import os
from pathlib import Path

import hypothesis.strategies
import matplotlib.pyplot as plt
import pytest

# Not through MPLBACKEND, which notebook kernels would inherit.
plt.switch_backend("Agg")
STARTUP = Path(__file__).with_name("startup")


def pytest_addoption(parser):
    parser.addoption("--no-skips", action="store_true", help="count a skipped test as a failure")


def pytest_configure():
    os.environ["PYTHONPATH"] = os.pathsep.join(
        filter(None, [str(STARTUP), os.getenv("PYTHONPATH")])
    )


def pytest_xdist_setupnodes():
    """The workers already fill the cores. They and their kernels inherit these."""
    for name in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"):
        os.environ.setdefault(name, "1")


def pytest_collection_finish():
    """What has been imported stays, so the garbage collector need not look at it."""
    # At first use hypothesis asks the collector about its generator, and warns if it is frozen.
    hypothesis.find(hypothesis.strategies.none(), lambda _: True)
    gc.freeze()


@pytest.fixture(autouse=True)
def _close_figures():
    yield
    plt.close("all")


def _fail_if_skipped(report, config):
    if report.skipped and not hasattr(report, "wasxfail") and config.getoption("--no-skips"):
        report.outcome = "failed"
        report.longrepr = f"Skipping is a failure under --no-skips. {report.longrepr[-1]}"
    return report


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_runtest_makereport(item):
    return _fail_if_skipped((yield), item.config)


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_make_collect_report(collector):
    return _fail_if_skipped((yield), collector.config)
