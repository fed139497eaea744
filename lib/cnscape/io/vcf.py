"""Recognising and opening VCF and BCF files."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO, Any

from cnscape.errors import InputError


def is_vcf(content: bytes) -> bool:
    """Return whether decompressed content is VCF or BCF."""
    return content.startswith(b"BCF\2") or b"##fileformat=VCF" in content[:64].replace(b"\0", b"")


@contextmanager
def open_vcf(handle: IO[bytes], source: str, *, drop_samples: bool = False) -> Iterator[Any]:
    """Yield a ``pysam.VariantFile``, with htslib's messages replaced by an ``InputError`` that names ``source``."""
    import pysam

    verbosity = pysam.set_verbosity(0)
    try:
        with pysam.VariantFile(handle, drop_samples=drop_samples) as records:
            yield records
    except InputError:
        raise
    except (OSError, ValueError, TypeError, IndexError, NotImplementedError) as error:
        raise InputError(f"{source} is cut off or is not valid VCF. Copy it again, or check it.") from error
    finally:
        pysam.set_verbosity(verbosity)
