"""The arguments of ``add_argument`` for each option that controls how a cohort is read."""

from pathlib import Path
from typing import Any

from cnscape.io.copy_number.layout import ROLES
from cnscape.io.copy_number.measurements import POSITION_UNITS
from cnscape.profiles.clean import GAP_CHOICES
from cnscape.profiles.scale import SCALES
from cnscape.profiles.sex import CHRX_CHOICES

_FLAG: dict[str, Any] = {"action": "store_true"}
_FILE: dict[str, Any] = {"type": Path, "metavar": "FILE"}
_TEXTS: dict[str, Any] = {"action": "append", "default": []}
_FILES = _FILE | _TEXTS

FILE_OPTIONS: list[tuple[str, dict[str, Any], str]] = [
    ("--scale", {"choices": list(SCALES)}, "what the values are (default: by the caller, else by the values)"),
    ("--columns", {"metavar": "ROLE=COLUMN,..."}, f"columns by heading or number; the roles are {', '.join(ROLES)}"),
    ("--position-unit", {"choices": list(POSITION_UNITS), "default": "bp"}, "unit of positions (default: bp)"),
    ("--no-build-check", _FLAG, "do not verify --build, for data on a build older than hg18"),
    ("--manifest", _FILE, 'JSON list of {"name", "path"}: further files, as Galaxy gives them'),
]
COHORT_OPTIONS: list[tuple[str, dict[str, Any], str]] = [
    ("--gaps", {"choices": GAP_CHOICES, "default": "auto"}, "uncovered positions (auto: neutral in a list of changes)"),
    ("--normals", _FILES, "profiles of normals; repeatable"),
    ("--all-tumours", _FLAG, "analyse samples as tumours even if their ids mark them as normals"),
    ("--purity", _FILES, "table of sample, purity and ploidy, or the caller's own file of them; repeatable"),
    ("--sex", _FILE, "table of sample or patient, and sex; lets X be analysed"),
    ("--chrx", {"choices": CHRX_CHOICES, "default": "auto"}, "auto keeps X in each sample of known or inferred sex"),
    ("--panel", _FILES, "gene panel: cBioPortal's gene panel file, a gene list or BED; repeatable"),
    ("--panel-map", _FILE, "table of sample and panel, and optionally batch"),
    ("--keep-duplicates", _FLAG, "use every tumour, even if another has the same profile"),
    ("--id-map", _FILE, "table of each sample's id here and in other tables, or a GDC sample sheet"),
    ("--subset", _TEXTS | {"metavar": "COLUMN=VALUE"}, "analyse only the tumours with this value; repeatable"),
    ("--clinical --groups", _FILE, "table of patients or samples with the columns that --subset names"),
]
