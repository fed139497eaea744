"""Damage the small test files at random and check that each is read into a valid cohort or refused with a message.

    python scripts/fuzz_readers.py --minutes 5

A file that crashes the reader, or that gives a cohort which violates an invariant, is kept in ``--keep``.
"""

import argparse
import gzip
import random
import shutil
import tempfile
import time
import traceback
import warnings
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from pandas.testing import assert_frame_equal

from cnscape.errors import InputError
from cnscape.io.builtin import load_builtin_genome
from cnscape.io.cohort import read_cohort
from cnscape.io.copy_number.probes import read_probes
from cnscape.io.copy_number.reader import ReadOptions
from cnscape.io.gene_annotations import read_pathways
from cnscape.io.maf import Mutations, read_maf
from cnscape.io.matrix import read_matrix
from cnscape.io.seg import write_cohort
from cnscape.profiles.cohort import Cohort

TEST_DATA = Path(__file__).parent.parent / "test-data"
# Directories of a caller: the test file that is copied for each name, or its content.
CALLER_DIRECTORIES: list[dict[str, str | bytes]] = [
    {"S.purple.cnv.somatic.tsv": "purple.tsv", "S.purple.purity.tsv": b"purity\tploidy\tgender\n0.6\t2\tMALE\n"},
    {"S_segments.txt": "sequenza_segments.txt", "S_confints_CP.txt": b"cellularity\tploidy\n.5\t2\n.6\t2\n.7\t2\n"},
    {"S.bam_CNVs": "freec.bam_CNVs", "S.bam_ratio.txt": "freec_ratio.txt", "S.bam_info.txt": b"Output_Ploidy\t3\n"},
    {"S_dnacopy.seg": "purecn.seg", "S_loh.csv": b"chr\tstart\tend\tarm\tC\tM\n7\t1\t9000\tp\t2\t0\n",
     "T1.csv": "purecn_purity.csv"},
    {"S.seg.txt": "ichorcna.seg.txt", "S.cna.seg": "ichorcna.cna.seg", "S.params.txt": "ichorcna.params.txt"},
    {"dialect_gdc.txt": "gdc.txt", "sheet.tsv": "gdc_sample_sheet.tsv", "S.cnv.vcf": "dragen.cnv.vcf"},
    {"S_vs_N.segments.txt": "ascat.txt", "S_vs_N.cnvs.txt": "ascat.txt", "N.cns": "cnvkit.cns", "b.seg": "dnacopy.seg"},
]  # fmt: skip
# The other inputs: an example of each, and the call that reads it and checks the result.
OTHER_READERS: dict[str, tuple[bytes, Callable[[Path], object]]] = {
    "mutations.maf": (b"".join((TEST_DATA / "mutations.maf").read_bytes().splitlines(keepends=True)[:20]),
                      lambda path: check_mutations(read_maf(path))),
    "matrix.tsv": (b"gene\tA\tB\tC\nEGFR\t1.5\tNA\t0\nPTEN\t-1\t0.25\t0\nMYC\t0\t0\t2\n",
                   lambda path: check_matrix(read_matrix(path))),
    "pathways.tsv": (b"Pathway\tGene\tOG_TSG\nRTK\tEGFR\tOG\nRB\tCDKN2A\tTSG\n", read_pathways),
    "sets.gmt": (b"RTK\tna\tEGFR\tMET\nRB\tna\tCDKN2A\n", read_pathways),
    "id_map.tsv": (b"sample\tid\nT1\tP1\nT2\tP2\n", lambda path: check_example(id_map=path)),
    "id_sheet.tsv": (b"File ID\tFile Name\tCase ID\tSample ID\nf1\tT1.seg\tP1\tP1-T\nf2\tT2.seg\tP2\tP2-T\n",
                     lambda path: check_example(id_map=path)),
    "panel.txt": (b"stable_id: P\ngene_list:\tEGFR\tMET\tCDKN2A\n", lambda path: check_example(panel=path)),
    "panel.bed": (b"chr7\t55086724\t55275031\tEGFR\nchr9\t21967750\t21994490\tCDKN2A\n",
                  lambda path: check_example(panel=path)),
    "panel_map.tsv": (b"sample\tpanel\tbatch\nT1\tP\t1\nT2\tWES\t2\n", lambda path: check_example(panel_map=path)),
    "lift.chain": (b"chain\t1\tchr7\t159138663\t+\t0\t159138663\tchr7\t159345973\t+\t1000\t159139863\t1\n"
                   b"55000000\t100\t300\n104138563\n\n"
                   b"chain\t1\tchr9\t141213431\t+\t0\t9000000\tchr9\t138394717\t-\t0\t9000000\t2\n9000000\n",
                   lambda path: check_example("hg38", chain=path)),
}  # fmt: skip
TOKENS = [
    *(b"\t", b"\n", b"\r", b",", b";", b" ", b'"', b"#", b"@", b"\0", b"\xff\xfe", b"\xef\xbb\xbf", b"\x1e", b""),
    *(
        b"NA",
        b"-Inf",
        b"inf",
        b"1e308",
        b"-1",
        b"0",
        b"9" * 25,
        b"1,5",
        b"X",
        b"24",
        b"TCGA-AA-0001-10A",
        "é٣".encode(),
    ),
    *(b"chrom", b"start", b"sample", b"baseline", b"purity", b"sex", b"log2"),
]


def check_example(build: str = "hg19", **options: Any) -> None:
    check_cohort(read_cohort(TEST_DATA / "dialect_cbioportal.seg", build=build, options=ReadOptions(**options)))


def check_cohort(cohort: Cohort) -> None:
    segments, lengths = cohort.segments, cohort.genome.lengths
    before = segments.groupby(["sample", "chrom"])["end"].shift(fill_value=0)
    assert (before <= segments["start"]).all()
    for rows in (segments, *cohort.targets.values()):
        assert ((rows["start"] >= 0) & (rows["start"] < rows["end"])).all()
    assert (segments["end"] <= segments["chrom"].map(lengths)).all()
    assert np.isfinite(segments["log2"]).all()
    assert cohort.samples["sample"].is_unique
    assert set(cohort.samples.query("used")["sample"]) <= set(segments["sample"]) <= set(cohort.samples["sample"])
    alleles = segments.reindex(columns=["major_cn", "minor_cn"]).dropna(how="all")
    assert ((alleles["major_cn"] >= alleles["minor_cn"]) & (alleles["minor_cn"] >= 0)).all()


def check_mutations(mutations: Mutations) -> None:
    assert set(mutations.table["sample"]) <= set(mutations.samples) - {""}
    assert mutations.table["gene"].notna().all()


def check_matrix(matrix: pd.DataFrame) -> None:
    assert matrix.index.is_unique and matrix.columns.is_unique and not np.isinf(matrix.to_numpy()).any()


def mutate_content(content: bytes, rng: random.Random) -> bytes:
    lines = content.split(b"\n")
    line = min(rng.randrange(len(lines)), rng.randrange(len(lines)))
    offset = rng.randrange(len(content) + 1)
    rows = [text.split(b"\t") for text in lines]
    column, token = rng.randrange(len(rows[line])), rng.choice(TOKENS)
    match rng.randrange(9):
        case 0:
            return content[:offset]
        case 1:
            return content[:offset] + token + content[offset + rng.randrange(4) :]
        case 2:
            return content.replace(rng.choice(TOKENS[:6]), token)
        case 3:
            rows.insert(rng.randrange(len(rows)), rows[line])
        case 4:
            del rows[line : line + rng.choice([1, 1, len(rows)])]
        case 5:
            rows = [row[:column] + row[column + 1 :] for row in rows]
        case 6:
            rows[line:] = [[*row[:column], token, *row[column + 1 :]] for row in rows[line:]]
        case _:
            rows[line][column] = token
    return b"\n".join(b"\t".join(row) for row in rows)


def check_invariants(path: Path, rng: random.Random) -> None:
    if path.name in OTHER_READERS:
        OTHER_READERS[path.name][1](path)
        return
    if "purity" in path.name or "params" in path.name:
        check_example(purity=path, sex=path)
        return
    genome = load_builtin_genome("hg19")
    choices = {"gaps": rng.choice(["auto", "neutral"]), "chrx": rng.choice(["auto", "include"])}
    options = ReadOptions(genome=genome, build_check=rng.random() < 0.8, **choices)
    if rng.random() < 0.2:
        read_probes([path], options=options)
    cohort = read_cohort(path, options=options)
    check_cohort(cohort)
    output = path.with_name("written.seg")
    write_cohort(cohort, output)
    again = read_cohort(output, options=ReadOptions(genome=genome, scale="log2", build_check=False)).segments
    assert_frame_equal(again[["chrom", "start", "end"]], cohort.segments[["chrom", "start", "end"]])


def write_damaged_file(path: Path, content: bytes, rng: random.Random) -> Path:
    for _ in range(rng.randint(1, 3)):
        content = mutate_content(content, rng)
    path.write_bytes(content)
    return path


def write_caller_directory(directory: Path, rng: random.Random) -> Path:
    """Write one of ``CALLER_DIRECTORIES`` with one file damaged, and return it or its archive."""
    files = rng.choice(CALLER_DIRECTORIES)
    damaged = rng.choice(list(files))
    directory.mkdir()
    for name, source in files.items():
        content = source if isinstance(source, bytes) else (TEST_DATA / f"dialect_{source}").read_bytes()
        (directory / name).write_bytes(mutate_content(content, rng) if name == damaged else content)
    if rng.random() < 0.8:
        return directory
    archive = Path(shutil.make_archive(str(directory), rng.choice(["zip", "tar"]), directory))
    archive.write_bytes(mutate_content(archive.read_bytes(), rng))
    return archive


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--minutes", type=float, default=5)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--keep", type=Path, default=Path(tempfile.gettempdir(), "cnscape-fuzz"))
    args = parser.parse_args()
    warnings.simplefilter("error")
    names = [*sorted(TEST_DATA.glob("dialect_*")), TEST_DATA / "array_1.txt", TEST_DATA / "probes.tsv"]
    seeds = {path.name: b"".join(path.read_bytes().splitlines(keepends=True)[:60]) for path in names}
    seeds["download.tar"] = gzip.decompress((TEST_DATA / "dialect_gdc_download.tar.gz").read_bytes())
    others = {name: content for name, (content, _) in OTHER_READERS.items()}
    rng, outcomes, deadline = random.Random(args.seed), Counter[str](), time.monotonic() + 60 * args.minutes
    while time.monotonic() < deadline:
        with tempfile.TemporaryDirectory() as directory:
            if rng.random() < 0.3:
                path = write_caller_directory(Path(directory, "caller"), rng)
            else:
                name, content = rng.choice(list((others if rng.random() < 0.5 else seeds).items()))
                path = write_damaged_file(Path(directory, name), content, rng)
            try:
                check_invariants(path, rng)
                outcomes["read"] += 1
            except InputError:
                outcomes["refused"] += 1
            except Exception as error:
                frames = [item for item in traceback.extract_tb(error.__traceback__) if "site-" not in item.filename]
                fault = f"FAULT {Path(frames[-1].filename).name}:{frames[-1].lineno} {type(error).__name__}"
                outcomes[fault] += 1
                if outcomes[fault] == 1:
                    kept = shutil.copytree(directory, args.keep / str(outcomes.total()), dirs_exist_ok=True)
                    print(fault, str(error)[:150], kept, flush=True)
    print(dict(outcomes))
    raise SystemExit(any(outcome.startswith("FAULT") for outcome in outcomes))


if __name__ == "__main__":
    main()
