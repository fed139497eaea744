"""Copy the D3 modules that the report's browser uses into the package, with their licences. Needs npm."""

import subprocess
import tarfile
import tempfile
from pathlib import Path

# In the order in which they must load.
MODULES = (
    "d3-array@3.2.5", "d3-color@3.1.1", "d3-dispatch@3.0.2", "d3-ease@3.0.2", "d3-format@3.1.3",
    "d3-interpolate@3.0.2", "d3-selection@3.0.1", "d3-timer@3.0.2", "d3-drag@3.0.1", "d3-transition@3.0.2",
    "d3-scale@4.0.3", "d3-zoom@3.0.1",
)  # fmt: skip
BUNDLE = Path(__file__).parents[1] / "lib/cnscape/plots/assets/vendor/d3.min.js"


def fetch_licensed_source(module: str, scratch: str) -> str:
    """A module's own minified build under its licence, which every report must include."""
    packed = subprocess.run(["npm", "pack", "--silent", module], cwd=scratch, check=True, stdout=subprocess.PIPE)
    with tarfile.open(Path(scratch, packed.stdout.decode().strip())) as archive:
        names = ("LICENSE", f"dist/{module.split('@')[0]}.min.js")
        licence, source = (archive.extractfile(f"package/{name}").read().decode() for name in names)
    return f"/* {module}\n\n{licence}*/\n{source}"


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as directory:
        sources = [fetch_licensed_source(module, directory) for module in MODULES]
    BUNDLE.write_text("\n".join(["// Written by scripts/vendor_d3.py.", *sources]), encoding="utf-8")
