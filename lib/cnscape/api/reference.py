"""Download public references into a directory that serves as a cache."""

from collections.abc import Callable, Mapping, Sequence, Sized
from dataclasses import replace
from pathlib import Path

from cnscape.api.output import summarise_result
from cnscape.callbacks import Progress
from cnscape.diagnostics import DiagnosticLog
from cnscape.errors import InputError, validate_choice
from cnscape.genome.build import BUILDS, Genome
from cnscape.io.atomic import create_directory, lock_directory, refuse_existing, stage_file
from cnscape.io.builtin import load_builtin_genome
from cnscape.io.chain import read_chains
from cnscape.io.identity import hash_file
from cnscape.io.references.download import download_file, read_reference_records
from cnscape.io.references.gene_models import read_genes
from cnscape.io.references.genome import read_cytobands
from cnscape.io.references.known_variants import read_known_variants
from cnscape.io.references.segdups import read_segdups
from cnscape.io.references.sources import SITES, SOURCES, get_source_url
from cnscape.io.summary import SUMMARY, write_summary
from cnscape.results.reference import ReferenceParameters, ReferenceRecord, ReferenceResult

_READERS: dict[str, Callable[[Path, Genome], Sized]] = {
    "genes": read_genes,
    "cytobands": read_cytobands,
    "known_cnv": read_known_variants,
    "segdups": read_segdups,
    "chain": lambda path, genome: read_chains(path, genome)[0].blocks,
}


def download_references(
    kinds: str | Sequence[str],
    *,
    build: str,
    output: str | Path,
    url: Mapping[str, str] | None = None,
    mirror: Mapping[str, str] | None = None,
    sha256: Mapping[str, str] | None = None,
    refresh: bool = False,
    progress: Progress | None = None,
) -> ReferenceResult:
    """Download references. A file is kept only if it is complete, can be parsed and matches ``build``.

    Parameters
    ----------
    kinds
        Keys of ``io.references.sources.SOURCES``, such as ``genes`` or ``dgv``.
    build
        ``hg18``, ``hg19`` or ``hg38``.
    output
        The directory. A recorded file that is unchanged is not downloaded again, unless ``refresh`` is set.
    url, sha256
        By kind: an http, https or file URL in place of the default, and the checksum that the file must have.
    mirror
        By site (``ucsc``, ``dgv``, ``gnomad``): a base URL in place of the default.
    """
    kinds, output = (kinds,) if isinstance(kinds, str) else tuple(kinds), Path(output)
    checksums = {kind: digits.lower() for kind, digits in (sha256 or {}).items()}
    parameters = ReferenceParameters(kinds, build, dict(url or {}), dict(mirror or {}), checksums, refresh)
    _validate_parameters(parameters)
    urls = {kind: parameters.url.get(kind) or get_source_url(kind, build, parameters.mirror) for kind in kinds}
    log = DiagnosticLog()
    with create_directory(output), lock_directory(output):
        records = read_reference_records(output)
        paths = {kind: output / f"{build}.{kind}.{SOURCES[kind].suffix}" for kind in kinds}
        for path in paths.values():
            if path.name not in records:
                refuse_existing(path)
        for kind, path in paths.items():
            record = None if refresh else records.get(path.name)
            if record and record.address == urls[kind] and hash_file(path) == checksums.get(kind, record.sha256):
                log.add(f"{path.name} is already there and unchanged.")
            else:
                with stage_file(path) as staged:
                    record = _fetch_reference(kind, build, urls[kind], staged, checksums.get(kind), progress)
                records[path.name] = record
                log.add(f"Saved {path.name}: {record.n_records:,} records. Use it as `{SOURCES[kind].parameter}`.")
            references = tuple(records[name] for name in sorted(records))
            result = ReferenceResult(parameters=parameters, diagnostics=log.entries, references=references)
            # Written after each file, so that a later failure does not lose the completed downloads.
            with stage_file(output / SUMMARY) as staged:
                write_summary(replace(summarise_result(result), notes=(), files=tuple(sorted(records))), staged.parent)
    return result


def _validate_parameters(parameters: ReferenceParameters) -> None:
    validate_choice("build", parameters.build, BUILDS)
    for kind in parameters.kinds or [None]:
        validate_choice("kinds", kind, SOURCES)
    for site in parameters.mirror:
        validate_choice("mirror", site, SITES)
    for name, settings in {"url": parameters.url, "sha256": parameters.sha256}.items():
        if unknown := sorted(settings.keys() - set(parameters.kinds)):
            raise InputError(f"`{name}` names {unknown[0]}, which is not among the kinds to download. Add it.")


def _fetch_reference(
    kind: str, build: str, url: str, path: Path, checksum: str | None, progress: Progress | None
) -> ReferenceRecord:
    download_file(url, path, progress=(lambda blocks: progress(blocks, f"{kind}, MB")) if progress else iter)
    sha256, parameter = hash_file(path), SOURCES[kind].parameter
    if checksum not in (None, sha256):
        raise InputError(f"{url} has the SHA-256 {sha256}, not {checksum}. Check `url` and `sha256`.")
    try:
        record_count = len(_READERS[parameter](path, load_builtin_genome(build)))
    except InputError as error:
        raise InputError(f"{url} was not kept. {str(error).replace(str(path), path.name)}", source=url) from error
    return ReferenceRecord(kind, build, path.name, url, sha256, record_count, f"--{parameter.replace('_', '-')}")
