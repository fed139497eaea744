"""Follow docs/tutorial.md in a fresh Galaxy, and save its screenshots. Run it with `make tutorial`."""

from scripts.chromium import launch_chromium
from scripts.local_galaxy.browser_session import BrowserSession
from scripts.local_galaxy.paths import PROJECT, SCRATCH, TEST_DATA
from scripts.local_galaxy.server import Galaxy, import_workflows, start_galaxy
from scripts.local_galaxy.services import manage_services

RENDER_DELAY_MS = 4000


def follow_tutorial(galaxy: Galaxy) -> None:
    with launch_chromium() as browser:
        user = BrowserSession(browser, galaxy.url)

        def save_screenshot(name: str) -> None:
            user.page.mouse.move(700, 15)  # Away from anything with a tooltip.
            user.page.wait_for_timeout(RENDER_DELAY_MS)
            user.page.screenshot(path=PROJECT / f"docs/images/tutorial_{name}.png")

        user.choose_file(TEST_DATA / "cohort.seg")
        save_screenshot("upload")
        user.start_upload(TEST_DATA / "cohort.seg")
        user.list_workflows()
        save_screenshot("workflows")
        user.open_form("recurrent regions and report")
        save_screenshot("form")
        user.click_run()
        for dataset, name, selector in (
            ("Report", "report", "iframe"),
            ("Genome figure", "genome", "img"),
            ("Regions in brief", "regions", "td"),
        ):
            user.view_dataset(f"{dataset} (cohort.seg)").locator(selector).first.wait_for()
            save_screenshot(name)


def main() -> None:
    with manage_services(SCRATCH) as services:
        galaxy = start_galaxy(services)
        import_workflows(galaxy)
        follow_tutorial(galaxy)


if __name__ == "__main__":
    main()
