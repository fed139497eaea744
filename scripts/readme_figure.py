"""Draw docs/images/genome.png and report.png from 577 glioblastomas of the TCGA Research Network (SNP 6.0).

Set CNSCAPE_DATA to the directory of real data. The screenshot needs Chromium.
"""

import io
import os
import sys
import tempfile
from pathlib import Path

from PIL import Image

import cnscape
from cnscape.io.figures import save_figure
from scripts.chromium import launch_chromium

COHORT = "cohorts/gbm_tcga_snp6_nocnv_hg19_with_normals.seg.gz"
IMAGE_DIRECTORY = Path(__file__).parents[1] / "docs/images"
WIDTH, OVERVIEW_HEIGHT, BROWSER_HEIGHT = 1100, 690, 800


def capture_report(report: Path) -> Image.Image:
    """The report's first screen above its browser at EGFR."""
    image = Image.new("RGB", (WIDTH, OVERVIEW_HEIGHT + BROWSER_HEIGHT))
    with launch_chromium() as browser:
        page = browser.new_page(viewport={"width": WIDTH, "height": BROWSER_HEIGHT})
        page.goto(report.as_uri())
        page.fill("#browser-search", "EGFR")
        page.click("#browser-go")
        for _ in range(4):
            page.click("#browser-out")
        page.mouse.move(0, 0)
        for selector, top in (("html", 0), ("#browser", OVERVIEW_HEIGHT)):
            page.locator(selector).evaluate("element => element.scrollIntoView()")
            image.paste(Image.open(io.BytesIO(page.screenshot())), (0, top))
    return image


def main() -> None:
    """Run the main job on the cohort and write both images."""
    if "CNSCAPE_DATA" not in os.environ:
        sys.exit(__doc__)
    result = cnscape.find_recurrent_regions(Path(os.environ["CNSCAPE_DATA"], COHORT))
    save_figure(cnscape.plot_figure("genome", result).figure, IMAGE_DIRECTORY / "genome.png", dpi=250)
    with tempfile.TemporaryDirectory() as directory:
        cnscape.write_results(result, directory)
        capture_report(Path(directory, "report.html")).save(IMAGE_DIRECTORY / "report.png", optimize=True)


if __name__ == "__main__":
    main()
