"""What figures and report add to a run, the size of the page, and the browser's frame time."""

import statistics
from collections.abc import Iterator
from pathlib import Path

from benchmarks.harness import TEST_DATA, Cost, TimingRow, get_data_directory, time_call, time_command
from cnscape.api.report import draw_run_figures
from cnscape.api.scene import SceneOptions, load_scene
from cnscape.api.stored_run import read_run
from cnscape.diagnostics import DiagnosticLog
from cnscape.io.figures import save_figures
from cnscape.plots.gallery import cohort_figure
from scripts.chromium import launch_chromium

SMOOTH_FRAME = Cost(1 / 30)
# Each step moves the pointer by 3 pixels and waits for the frame that shows it.
PAN = """async () => {
  const canvas = document.querySelector("#browser-canvas");
  const box = canvas.getBoundingClientRect();
  const mouse = (type, x) => canvas.dispatchEvent(
    new MouseEvent(type, { clientX: box.x + x, clientY: box.y + 300, buttons: 1, bubbles: true, view: window }));
  const stamps = [];
  mouse("mousedown", 700);
  for (let step = 1; step <= 120; step++) {
    mouse("mousemove", 700 - 3 * step);
    await new Promise(requestAnimationFrame);
    stamps.push(performance.now());
  }
  mouse("mouseup", 340);
  return stamps.slice(1).map((stamp, i) => (stamp - stamps[i]) / 1000);
}"""


def measure_jobs(scratch: Path) -> Iterator[TimingRow]:
    cohorts = {
        "60 tumours": TEST_DATA / "cohort.seg",
        "577 tumours": get_data_directory() / "cohorts/gbm_tcga_snp6_nocnv_hg19_with_normals.seg.gz",
    }
    for size, cohort in cohorts.items():
        yield from _measure_drawing(size, cohort, scratch, target=1 / 3 if size.startswith("577") else None)
    time_command("simulate", "--tumours", 1000, "--passengers", 100, "--expression-genes", 0, "-o", scratch / "sim")
    time_command("run", scratch / "sim/cohort.seg", "-o", scratch / "thousand")
    yield from _measure_panning(scratch / "thousand/report.html")


def _measure_drawing(size: str, cohort: Path, scratch: Path, target: float | None) -> Iterator[TimingRow]:
    run = scratch / "run"
    analysis = time_command("run", cohort, "--no-report", "-o", run)
    whole = time_command("run", cohort, "-o", run)
    added = Cost(whole.seconds - analysis.seconds, whole.peak_mb)
    job = f"figures and report within run ({(run / 'report.html').stat().st_size / 1e6:.1f} MB page)"
    yield TimingRow(job, size, "command", added, "the analysis itself", analysis, target)
    yield TimingRow("report", size, "command", time_command("report", run, "-o", scratch / "report"))
    yield TimingRow("plot genome", size, "command", time_command("plot", "genome", run, "-o", scratch / "genome.png"))

    stored = read_run(run)
    scene = load_scene(stored, SceneOptions(), DiagnosticLog())
    one = time_call(lambda: cohort_figure("genome", scene).figure.savefig(scratch / "genome.png"), repeats=2)
    yield TimingRow("plot genome", size, "library", one)
    every = time_call(lambda: save_figures(draw_run_figures(stored), scratch), repeats=1)
    yield TimingRow("all figures of a run", size, "library", every)


def _measure_panning(report: Path) -> Iterator[TimingRow]:
    """CPU time a frame over all of Chromium's processes, with no graphics card. The elapsed time is given too."""
    with launch_chromium() as browser:
        session, page = browser.new_browser_cdp_session(), browser.new_page(viewport={"width": 1280, "height": 900})

        def get_cpu_seconds() -> float:
            return sum(process["cpuTime"] for process in session.send("SystemInfo.getProcessInfo")["processInfo"])

        page.goto(report.as_uri())
        for view in ("half the genome", "chr7", "EGFR"):
            if view.startswith("half"):
                page.click("#browser-in")
            else:
                page.fill("#browser-search", view)
                page.click("#browser-go")
            page.locator("#browser-canvas").scroll_into_view_if_needed()
            locus, start_seconds = page.inner_text("#browser-place"), get_cpu_seconds()
            frames = page.evaluate(PAN)
            cost = Cost((get_cpu_seconds() - start_seconds) / len(frames))
            if page.inner_text("#browser-place") == locus:
                raise RuntimeError("The view did not move.")
            job = f"a frame while panning (median {1000 * statistics.median(frames):.0f} ms elapsed)"
            yield TimingRow(job, f"1,000 tumours, {view}", "browser", cost, "30 frames a second", SMOOTH_FRAME, 1)
