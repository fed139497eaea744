"""Where the public references are published."""

from collections.abc import Mapping
from dataclasses import dataclass

from cnscape.errors import InputError
from cnscape.genome.build import BUILDS

SITES = {
    "ucsc": "https://hgdownload.soe.ucsc.edu/goldenPath/",
    "dgv": "http://dgv.tcag.ca/dgv/docs/",
    "gnomad": "https://storage.googleapis.com/gcp-public-data--gnomad/",
}


@dataclass(frozen=True)
class Source:
    """One kind of reference: the parameter that takes it, and its path on a site for each build that has it."""

    parameter: str
    suffix: str
    site: str
    paths: Mapping[str, str]


def _make_ucsc_source(parameter: str, table: str) -> Source:
    return Source(parameter, "txt.gz", "ucsc", {build: f"{build}/database/{table}.txt.gz" for build in BUILDS})


def _make_chain_source(source: str, *targets: str) -> Source:
    paths = {build: f"{source}/liftOver/{source}To{build.title()}.over.chain.gz" for build in targets}
    return Source("chain", "over.chain.gz", "ucsc", paths)


_DGV_VARIANTS = {
    "hg18": "NCBI36_hg18_variants_2020-02-25.txt",
    "hg19": "GRCh37_hg19_variants_2020-02-25.txt",
    "hg38": "GRCh38_hg38_variants_2020-02-25.txt",
}
_DGV_GOLD = {"hg19": "DGV.GS.March2016.50percent.GainLossSep.Final.hg19.gff3", "hg38": "DGV.GS.hg38.gff3"}
_GNOMAD_SV = {
    "hg19": "papers/2019-sv/gnomad_v2.1_sv.sites.vcf.gz",
    "hg38": "release/4.1/genome_sv/gnomad.v4.1.sv.sites.vcf.gz",
}
SOURCES = {
    "genes": _make_ucsc_source("genes", "refGene"),
    "cytobands": _make_ucsc_source("cytobands", "cytoBand"),
    "dgv": Source("known_cnv", "txt", "dgv", _DGV_VARIANTS),
    "dgv-gold": Source("known_cnv", "gff3", "dgv", _DGV_GOLD),
    "ucsc-variants": _make_ucsc_source("known_cnv", "dgvMerged"),
    "segdups": _make_ucsc_source("segdups", "genomicSuperDups"),
    "gnomad-sv": Source("known_cnv", "vcf.gz", "gnomad", _GNOMAD_SV),
    "chain-from-hg18": _make_chain_source("hg18", "hg19", "hg38"),
    "chain-from-hg19": _make_chain_source("hg19", "hg18", "hg38"),
    "chain-from-hg38": _make_chain_source("hg38", "hg19"),
}


def get_source_url(kind: str, build: str, mirrors: Mapping[str, str]) -> str:
    """The URL of a reference. ``mirrors`` replaces the base URLs of ``SITES``."""
    source = SOURCES[kind]
    if build not in source.paths:
        raise InputError(
            f"{kind} is published for {' and '.join(source.paths)}, not for {build}. "
            f"Choose another kind, or give the `url` of a file for that build."
        )
    return f"{mirrors.get(source.site, SITES[source.site]).rstrip('/')}/{source.paths[build]}"
