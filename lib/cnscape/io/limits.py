"""Input size limits. Larger input is refused before it is parsed."""

from cnscape.errors import InputError

MAX_UNPACKED_BYTES = 2 * 1024**3
MAX_ROWS = 20_000_000
MAX_LINE_BYTES = 4 * 1024**2
MAX_COLUMNS = 100_000
MAX_SAMPLES = 50_000
MAX_ARCHIVE_MEMBERS = 200_000
MAX_WORKBOOK_BYTES = 256 * 1024**2  # Uncompressed. The TCGA Clinical Data Resource takes about a tenth of this.
MAX_SHEET_CELLS = 20_000_000


def validate_size(source: str, count: int, limit: int, unit: str) -> None:
    """Raise an error if ``count`` exceeds ``limit``."""
    if count > limit:
        raise InputError(
            f"{source} has over {limit:,} {unit}, which is the limit. Check that it is the right file, or split it."
        )
