"""Galaxy's pages, clicked through as a new user would. The browser test and the tutorial's screenshots share this."""

from pathlib import Path

from playwright.sync_api import Browser, Locator

from scripts.local_galaxy.jobs import TIMEOUT_SECONDS

TIMEOUT_MS = TIMEOUT_SECONDS * 1000 / 2


class BrowserSession:
    """A browser tab on Galaxy's front page, with an empty history."""

    def __init__(self, browser: Browser, url: str) -> None:
        self.page = browser.new_page(viewport={"width": 1400, "height": 860})
        self.page.set_default_timeout(TIMEOUT_MS)
        self.page.route(lambda address: not address.startswith(url), lambda route: route.abort())
        self.page.goto(url)
        self.page.get_by_text("This history is empty").wait_for()

    def choose_file(self, path: Path) -> None:
        self.page.locator("#activity-upload").click()
        with self.page.expect_file_chooser() as chooser:
            self.page.get_by_role("button", name="Choose local file").click()
        chooser.value.set_files(path)

    def start_upload(self, path: Path) -> None:
        self.page.get_by_role("button", name="Start").click()
        self.wait_for_dataset(path.name)
        self.page.locator("#regular #btn-close").click()

    def list_workflows(self) -> None:
        self.page.locator("#activity-workflows").click()
        self.page.locator(".workflow-card").first.wait_for()

    def open_form(self, workflow: str) -> None:
        self.page.locator(".workflow-card", has_text=workflow).locator("[id*='workflow-run']").first.click()
        self.page.locator("#run-workflow").wait_for()

    def click_run(self) -> None:
        self.page.locator("#run-workflow").click()

    def wait_for_dataset(self, dataset: str) -> Locator:
        """The dataset's box in the history, once it is green."""
        box = self.page.locator(".history-index .content-item", has=self.page.get_by_text(dataset, exact=True))
        box.and_(self.page.locator("[data-state=ok], [data-state=error]")).wait_for()
        if box.get_attribute("data-state") != "ok":
            raise RuntimeError(f"{dataset} failed.")
        return box

    def view_dataset(self, dataset: str) -> Locator:
        """Press the dataset's eye button, and return the panel that shows it."""
        self.wait_for_dataset(dataset).locator(".display-btn").click()
        return self.page.locator(".dataset-view", has=self.page.get_by_text(dataset, exact=True))
