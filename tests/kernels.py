"""Running notebooks with no browser."""

from contextlib import contextmanager

from jupyter_client.manager import AsyncKernelManager
from jupyter_core.utils import run_sync
from nbclient import NotebookClient
from nbformat.v4 import new_code_cell

WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"
# Modules stay loaded, which is the saving. Every name goes, so a missing import still fails.
CLEAN_SLATE = """
import gc, os
os.chdir({folder!r})
gc.freeze()  # or the reset would look for garbage in all that has been loaded
%reset -f
"""


@contextmanager
def shared_kernel():
    """Yield a function that runs a notebook in a folder, always in the same kernel."""
    manager = AsyncKernelManager()

    def run(notebook, folder):
        notebook.cells.insert(0, new_code_cell(CLEAN_SLATE.format(folder=str(folder))))
        client = NotebookClient(notebook, km=manager, store_widget_state=False)
        try:
            return client.execute()
        finally:
            client.kc.stop_channels()
            del notebook.cells[0]

    try:
        yield run
    finally:
        if manager.has_kernel:
            run_sync(manager.shutdown_kernel)(now=True)


def count_widgets(notebook):
    data = [output.get("data", {}) for cell in notebook.cells for output in cell.get("outputs", [])]
    return sum(bool(each.get(WIDGET_VIEW, {}).get("model_id")) for each in data)
