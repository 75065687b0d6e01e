import hypothesis
import pytest

hypothesis.settings.register_profile("repeatable", derandomize=True, deadline=None)
hypothesis.settings.load_profile("repeatable")


@pytest.fixture(scope="module")
def run_notebook():
    """Run a notebook in a folder. A module's notebooks share a kernel."""
    from tests.kernels import shared_kernel  # make test-lifelines has no Jupyter

    with shared_kernel() as run:
        yield run
