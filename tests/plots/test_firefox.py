"""The report in Firefox, driven over WebDriver BiDi, since Playwright cannot drive a distribution's Firefox."""

import base64
import io
import itertools
import json
import os
import shutil
import subprocess
import time

import pytest
from pypdf import PdfReader
from websockets.sync.client import connect

PROGRAM = shutil.which("firefox-esr") or shutil.which("firefox")
TIMEOUT_SECONDS = 120
ENTER, ARROW_DOWN = "\ue007", "\ue015"
pytestmark = pytest.mark.skipif(PROGRAM is None, reason="needs firefox")


def wait_until(get_value):
    deadline = time.monotonic() + TIMEOUT_SECONDS
    while not (value := get_value()):
        assert time.monotonic() < deadline
        time.sleep(0.1)
    return value


class Tab:
    def __init__(self, connection):
        self.connection, self.command_ids, self.errors = connection, itertools.count(), []
        self.send_command("session.new", capabilities={})
        self.send_command("session.subscribe", events=["log.entryAdded"])
        self.context = self.send_command("browsingContext.create", type="tab")["context"]

    def send_command(self, method, **parameters):
        self.connection.send(json.dumps({"id": next(self.command_ids), "method": method, "params": parameters}))
        while (message := json.loads(self.connection.recv(TIMEOUT_SECONDS)))["type"] == "event":
            self.errors += [message["params"]["text"]] * (message["params"]["level"] == "error")
        assert message["type"] == "success", message
        return message["result"]

    def control_context(self, command, **parameters):
        return self.send_command(f"browsingContext.{command}", context=self.context, **parameters)

    def evaluate_script(self, expression):
        outcome = self.send_command(
            "script.evaluate", expression=expression, target={"context": self.context}, awaitPromise=True
        )
        return outcome["result"].get("value")

    def wait_for_text(self, selector, text):
        wait_until(lambda: text in self.evaluate_script(f"document.querySelector('{selector}')?.innerText ?? ''"))

    def type_keys(self, selector, keys):
        self.evaluate_script(f"document.querySelector('{selector}').focus(); document.activeElement.select?.()")
        actions = [{"type": action, "value": key} for key in keys for action in ("keyDown", "keyUp")]
        self.send_command(
            "input.performActions", context=self.context, actions=[{"type": "key", "id": "k", "actions": actions}]
        )


@pytest.fixture
def tab(tmp_path):
    (tmp_path / "user.js").write_text('user_pref("network.dns.disabled", true);\n')
    command = [PROGRAM, "--headless", "--no-remote", "--profile", tmp_path, "--remote-debugging-port=0"]
    address_file = tmp_path / "WebDriverBiDiServer.json"
    with subprocess.Popen(command, env=os.environ | {"HOME": str(tmp_path)}, stderr=subprocess.DEVNULL) as process:
        try:
            address = json.loads(wait_until(lambda: address_file.exists() and address_file.read_text()))
            url = f"ws://{address['ws_host']}:{address['ws_port']}/session"
            with connect(url, proxy=None, max_size=None, open_timeout=TIMEOUT_SECONDS) as connection:
                yield Tab(connection)
        finally:
            process.terminate()


def test_search_keyboard_history_tables_and_print_work_at_phone_width(tab, run_directory):
    tab.control_context("setViewport", viewport={"width": 390, "height": 800})
    tab.control_context("navigate", url=(run_directory / "report.html").as_uri(), wait="complete")
    tab.wait_for_text("#browser-place", "chr1:1-chr")
    assert tab.evaluate_script("document.documentElement.scrollWidth") <= 390

    tab.type_keys("#browser-search", "EGFR" + ENTER)
    tab.wait_for_text("#browser-status", "EGFR is gained in")
    tab.type_keys("#browser-canvas", ARROW_DOWN)
    tab.wait_for_text("#browser-tip", "EGFR: high-level gain")
    tab.type_keys("#browser-search", "PTEN" + ENTER)
    tab.wait_for_text("#browser-place", "chr10:")
    tab.control_context("reload", wait="complete")
    tab.wait_for_text("#browser-place", "chr10:")
    tab.control_context("traverseHistory", delta=-1)
    tab.wait_for_text("#browser-status", "EGFR is gained in")

    pages = PdfReader(io.BytesIO(base64.b64decode(tab.control_context("print")["data"]))).pages
    assert "Position" in "".join(page.extract_text() for page in pages)
    tab.type_keys("[data-title=Regions] input", "pten")
    tab.wait_for_text("[data-title=Regions] [role=status]", "1 of ")
    assert tab.errors == []
