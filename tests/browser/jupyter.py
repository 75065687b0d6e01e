"""A private Jupyter server on 127.0.0.1, and notebooks opened in it. Free of pytest."""

import json
import os
import secrets
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

import nbformat
import requests

KERNEL = {"name": "python3", "display_name": "Python 3", "language": "python"}
PANEL = "window.jupyterapp?.shell.currentWidget"
NOTEBOOKS = "[...window.jupyterapp?.shell.widgets('main') ?? []].filter(each => each.context)"
USER_SETTINGS = {
    "apputils-extension/notification": {"fetchNews": "false", "checkForUpdates": False},
    # Otherwise outputs below the fold are left out of the page.
    "notebook-extension/tracker": {"windowingMode": "none"},
}


@dataclass(frozen=True)
class JupyterServer:
    """A running server. `root` is the folder it shows."""

    url: str
    token: str
    root: Path

    def write(self, cells):
        """Save code cells, or a whole notebook, under a new name. It starts untrusted."""
        notebook = cells
        if not isinstance(cells, nbformat.NotebookNode):
            code = [nbformat.v4.new_code_cell(source) for source in cells]
            notebook = nbformat.v4.new_notebook(cells=code, metadata={"kernelspec": KERNEL})
        name = f"notebook-{secrets.token_hex(4)}.ipynb"
        nbformat.write(notebook, self.root / name)
        return name

    def open(self, page, name, *, interface="lab"):
        """Open a notebook without running it, in JupyterLab or (`"notebook"`) Notebook 7.

        The page is loaded afresh, unless it holds a JupyterLab with no notebook open.
        """
        if interface == "lab" and page.evaluate(f"window.jupyterapp && !{NOTEBOOKS}.length"):
            self.command(page, "docmanager:open", path=name)
        else:
            route = (
                f"lab/workspaces/{secrets.token_hex(4)}/tree" if interface == "lab" else "notebooks"
            )
            page.goto(f"{self.url}{route}/{name}?token={self.token}")
        page.wait_for_function(
            f"""() => {{
                const kernel = {PANEL}?.sessionContext?.session?.kernel;
                return kernel?.connectionStatus === "connected" && kernel.status === "idle";
            }}"""
        )
        page.locator("#jupyterlab-splash").wait_for(state="detached")

    def close_notebooks(self, page):
        """Without saving them."""
        page.evaluate(f"() => {NOTEBOOKS}.forEach(each => each.dispose())")

    def run(self, page, cells, *, interface="lab"):
        """Write a notebook, open it and run every cell. Return its name."""
        name = self.write(cells)
        self.open(page, name, interface=interface)
        self.command(page, "notebook:run-all-cells")
        self._raise_cell_errors(page)
        return name

    def execute(self, page, source):
        """Run `source` in the open notebook's kernel, in no cell. Return what it prints."""
        reply, printed = page.evaluate(
            f"""async code => {{
                const future = {PANEL}.sessionContext.session.kernel.requestExecute({{code}});
                let printed = "";
                future.onIOPub = ({{content}}) => {{ printed += content.text ?? ""; }};
                return [(await future.done).content, printed];
            }}""",
            source,
        )
        if reply["status"] != "ok":
            raise RuntimeError(f"{reply['ename']}: {reply['evalue']}")
        return printed.strip()

    def command(self, page, name, **arguments):
        """Run a JupyterLab command, such as `docmanager:save`, and wait for it."""
        page.evaluate(
            "async ([name, args]) => { await window.jupyterapp.commands.execute(name, args); }",
            [name, arguments],
        )

    def stop_kernels(self):
        headers = {"Authorization": f"token {self.token}"}
        sessions = f"{self.url}api/sessions"
        for session in requests.get(sessions, headers=headers, timeout=60).json():
            requests.delete(f"{sessions}/{session['id']}", headers=headers, timeout=60)

    def _raise_cell_errors(self, page):
        for cell in page.evaluate(f"() => {PANEL}.model.toJSON().cells"):
            for output in cell.get("outputs", []):
                if output["output_type"] == "error":
                    raise RuntimeError(f"{output['ename']}: {output['evalue']}\n{cell['source']}")


@contextmanager
def jupyter_server():
    """Yield a `JupyterServer` that shares no file, setting or trust with the user's own."""
    with TemporaryDirectory(ignore_cleanup_errors=True) as temporary:
        home, token = Path(temporary), secrets.token_hex(16)
        _configure(home, token)
        folders = {
            "JUPYTER_CONFIG_DIR": "config",
            "JUPYTER_DATA_DIR": "data",
            "JUPYTER_RUNTIME_DIR": "runtime",
            "IPYTHONDIR": "ipython",
        }
        environment = os.environ | {key: str(home / name) for key, name in folders.items()}
        command = [sys.executable, "-m", "jupyterlab"]
        with (home / "log").open("wb") as log:
            process = subprocess.Popen(command, env=environment, stdout=log, stderr=log)
        try:
            yield JupyterServer(_wait_for_address(process, home), token, home / "root")
        finally:
            process.terminate()
            process.wait()


def _free_port():
    """Given port 0, older servers do not report the one that they took."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def _configure(home, token):
    files = {
        f"lab/user-settings/@jupyterlab/{plugin}.jupyterlab-settings": settings
        for plugin, settings in USER_SETTINGS.items()
    }
    files["jupyter_server_config.json"] = {
        "ServerApp": {
            "ip": "127.0.0.1",
            "port": _free_port(),
            "root_dir": str(home / "root"),
            "allow_root": True,
            "jpserver_extensions": {"jupyter_lsp": False},
        },
        "IdentityProvider": {"token": token},
        "LabApp": {
            "open_browser": False,
            "expose_app_in_browser": True,
            "extension_manager": "readonly",
            "news_url": None,
            "check_for_updates_class": "jupyterlab.NeverCheckForUpdate",
        },
        "JupyterNotebookApp": {"expose_app_in_browser": True},
    }
    (home / "root").mkdir()
    for name, settings in files.items():
        path = home / "config" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(settings), encoding="utf-8")


def _wait_for_address(process, home):
    deadline = time.monotonic() + 120
    while process.poll() is None and time.monotonic() < deadline:
        for path in home.glob("runtime/jpserver-*.json"):
            if text := path.read_text(encoding="utf-8"):
                return json.loads(text)["url"]
        time.sleep(0.1)
    raise RuntimeError(f"JupyterLab did not start:\n{(home / 'log').read_text(encoding='utf-8')}")
