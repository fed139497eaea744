import json

import numpy as np
import pandas as pd
import pytest

from cnscape.genome.intervals import overlap_pairs
from cnscape.io.builtin import builtin_genes
from cnscape.io.cohort import read_cohort
from cnscape.io.results import read_regions
from cnscape.io.seg import write_segments

DRIVERS = dict.fromkeys(["EGFR", "MDM2", "MDM4", "CDK4", "PDGFRA"], "gain") | {"PTEN": "loss", "CDKN2A": "loss"}
INHERITED = ["HLA-DRB5", "ADAM3A", "UGT2B17", "GSTT1", "OR4C11", "LCE3C", "CFHR1"]
OWN_REGIONS = "chrom,start,end,direction\nchr7,55086710,55279321,gain\nchr4,69352903,69484245,LOSS\n"


def read_tsv(path):
    return pd.read_csv(path, sep="\t", dtype={"chrom": str})


@pytest.fixture
def annotate(tmp_path, test_data):
    """The arguments that annotate a table of regions against the test cohort."""

    def make_arguments(text=OWN_REGIONS):
        (tmp_path / "regions.csv").write_text(text)
        return ["annotate", tmp_path / "regions.csv", "--cohort", test_data / "cohort.seg", "-o", tmp_path / "out"]

    return make_arguments


def test_a_users_own_regions_get_names_carriers_genes_and_a_class(cnscape, annotate, tmp_path):
    cnscape(*annotate())
    regions = read_tsv(tmp_path / "out/regions.tsv")
    assert " ".join(regions.columns[:9]) == "region chrom start end direction class cytoband prevalence genes"
    assert regions.columns[-1] == "evidence"
    assert regions[["region", "start", "class", "cytoband"]].values.tolist() == [
        ["gain_1", 55086710, "somatic", "7p11.2"],
        ["loss_1", 69352903, "germline", "4q13.2"],
    ]
    assert regions["prevalence"].tolist() == pytest.approx([0.4, 0.42], abs=0.1)
    assert read_tsv(tmp_path / "out/region_genes.tsv").iloc[0, :5].tolist() == ["gain_1", "EGFR", 1, "7", 55086710]
    assert (tmp_path / "out/regions.bed").read_text().startswith("chr7\t55086709\t55279321\tgain_1|gain|somatic\n")
    summary = json.loads((tmp_path / "out/summary.json").read_text())
    assert (summary["n_somatic"], summary["n_germline"]) == (1, 1)
    assert "DGV Gold Standard" in summary["methods"]


@pytest.mark.parametrize("name", ["normals.seg", "one normal"])
def test_peaks_of_normals_come_with_the_fraction_that_is_catalogued(cnscape, annotate, tmp_path, test_data, name):
    normals = read_tsv(test_data / "normals.seg")
    normals[(normals["ID"] == normals["ID"][0]) | (name == "normals.seg")].to_csv(tmp_path / "normals", index=False)
    (tmp_path / "mask.bed").write_text("chr4\t69250000\t69550000\n")
    cnscape(*annotate(), "--normals", tmp_path / "normals", "--known-cnv", tmp_path / "mask.bed", "--no-builtin-cnv")
    peaks, regions = (read_tsv(tmp_path / f"out/{stem}.tsv") for stem in ("normal_regions", "regions"))
    assert regions["known_cnv_fraction"].tolist() == [0, 1]
    assert "Not checked" not in regions["evidence"][0]
    if name == "one normal":
        assert peaks.empty
    else:
        assert peaks.loc[0, ["cytoband", "catalogued"]].tolist() == ["4q13.2", "yes"]
        assert "normals" in regions["evidence"][1]


def test_annotating_twice_changes_nothing(cnscape, annotate, tmp_path):
    cnscape(*annotate())
    once = (tmp_path / "out/regions.tsv").read_text()
    cnscape(*annotate(once))
    assert (tmp_path / "out/regions.tsv").read_text() == once


def test_no_regions_give_header_only_tables(cnscape, annotate, tmp_path):
    cnscape(*annotate("chrom,start,end,direction\n"))
    assert [read_tsv(tmp_path / f"out/{stem}.tsv").empty for stem in ("regions", "region_genes")] == [True, True]


def test_errors_stop_with_their_cause_and_no_output(refusal, annotate, tmp_path):
    (tmp_path / "hg18.bed").write_text("chr19\t63000001\t63000009\n")
    assert "no column 'direction'" in refusal(*annotate("chrom,start,end\n7,1,5\n"))
    assert "needs known variants" in refusal(*annotate(), "--germline-rule", "overlap", "--no-builtin-cnv")
    assert "not on hg19" in refusal(*annotate(), "--known-cnv", tmp_path / "hg18.bed")
    assert not (tmp_path / "out").exists()


def test_regions_called_from_another_cohort_are_refused(refusal, annotate, test_data):
    arguments = annotate("chrom,start,end,direction,q,n_carriers\n7,55086710,55279321,gain,0.001,25\n")
    assert "not called from this cohort" in refusal(*arguments, "--cohort", test_data / "normals.seg", "--all-tumours")


def test_a_mouse_cohort_runs_from_plain_files(cnscape, refusal, tmp_path):
    rng = np.random.default_rng(0)
    lengths = {f"chr{number}": 200_000_001 - 7_000_000 * number for number in range(1, 20)}
    planted = {"chr15": (62_000_000, 1.5), "chr4": (89_000_000, -1.5)}
    rows = []
    for mouse in range(30):
        for chrom, length in lengths.items():
            passenger = (rng.integers(5_000_000, length - 5_000_000), rng.choice([-0.5, 0, 0, 0.5]))
            middle, log2 = planted[chrom] if chrom in planted and rng.random() < 0.6 else passenger
            start, end = middle + rng.integers(30_000, 2_000_000, 2) * [-1, 1]
            rows += [
                (f"m{mouse}", chrom, *part) for part in ((1, start, 0), (start + 1, end, log2), (end + 1, length, 0))
            ]
    pd.DataFrame(rows, columns=["ID", "chrom", "loc.start", "loc.end", "seg.mean"]).to_csv(
        tmp_path / "mice.seg", sep="\t", index=False
    )
    files = {
        "--chrom-sizes": [f"{chrom}\t{length}" for chrom, length in (lengths | {"chrM": 16299}).items()],
        "--cytobands": [f"{c}\t0\t50000000\tqA1\tgneg\n{c}\t50000000\t{n}\tqB2\tgpos66" for c, n in lengths.items()],
        "--genes": ["chr15\t61995000\t62005000\tMyc", "chr4\t88990000\t89010000\tCdkn2a", "chr19\t5000\t9000\tOther"],
    }
    options = []
    for option, lines in files.items():
        (tmp_path / option[2:]).write_text("\n".join(lines) + "\n")
        options += [option, tmp_path / option[2:]]
    command = ["run", tmp_path / "mice.seg", "--no-report", "-o", tmp_path / "out"]
    assert "--chrom-sizes" in refusal(*command)
    assert "--genes" in refusal(*command, *options[:4])
    cnscape(*command, *options)
    top = read_tsv(tmp_path / "out/regions.tsv")[["genes", "direction", "class", "cytoband"]].head(2)
    assert sorted(top.values.tolist()) == [["Cdkn2a", "loss", "somatic", "4qB2"], ["Myc", "gain", "somatic", "15qB2"]]
    assert read_tsv(tmp_path / "out/cnar.tsv")["gene"].tolist() == ["Cdkn2a", "Myc", "Other"]


@pytest.mark.parametrize("method", ["calibrated", "published"])
def test_glioblastoma_drivers_stay_and_common_variants_go_by_default(cnscape, data, tmp_path, method):
    cohort = data / "cohorts/gbm_tcga_agilent244a_hms_hg18.seg.gz"
    cnscape("run", cohort, "--method", method, "--no-report", "-o", tmp_path)
    regions, genes = read_regions(tmp_path / "regions.tsv"), builtin_genes("hg18")
    inherited = regions.iloc[overlap_pairs(regions, genes[genes["gene"].isin(INHERITED)])[0]]
    assert len(inherited) >= 5
    assert set(inherited["class"]) == {"germline"}
    many_alleles = regions.iloc[overlap_pairs(regions, genes[genes["gene"] == "PPYR1"])[0]]
    assert set(many_alleles["class"]) == {"germline"}
    drivers = read_tsv(tmp_path / "region_genes.tsv").merge(
        pd.DataFrame(DRIVERS.items(), columns=["gene", "direction"])
    )
    assert drivers["gene"].nunique() >= 6
    assert set(drivers["class"]) == {"somatic"}


def test_without_the_built_in_catalogue_a_variant_is_not_named_germline(cnscape, annotate, tmp_path):
    cnscape(*annotate(), "--no-builtin-cnv")
    regions = read_tsv(tmp_path / "out/regions.tsv")
    assert regions["class"].tolist() == ["somatic", "artefact"]
    assert regions["evidence"].str.endswith("Not checked against DGV or UCSC.").all()


def test_panel_drivers_stay_somatic_and_losses_of_one_panel_version_do_not(cnscape, data, annotate, tmp_path):
    genes = builtin_genes("hg19").set_index("gene").loc[["EGFR", "MDM2", "MYC", "CDKN2A", "CXCR4", "EPHA7", "NEGR1"]]
    arguments = annotate(
        genes[["chrom", "start", "end"]].assign(direction=["gain"] * 3 + ["loss"] * 4).to_csv(index=False)
    )
    cnscape(*arguments, "--cohort", data / "cohorts/lung_msk_2017_data_cna_hg19.seg.gz")
    regions = read_tsv(tmp_path / "out/regions.tsv")
    assert (regions["class"] == "somatic").tolist() == regions["confounder"].isna().tolist() == [True] * 4 + [False] * 3


def test_immune_loci_and_a_common_deletion_do_not_lead_a_breast_cohort(cnscape, data, tmp_path):
    cnscape("run", data / "dialects/all.breast.ascat.summary.sample.tsv", "--no-report", "-o", tmp_path)
    classes = read_tsv(tmp_path / "regions.tsv").groupby("cytoband")["class"].agg(set)
    assert classes[["2p11.2", "14q32.33", "14q11.2"]].tolist() == [{"artefact"}] * 3
    assert "somatic" not in classes["8p11.22"]
    assert classes[classes.index.str.startswith("11q13")].tolist() == [{"somatic"}]


def test_the_cross_hybridisation_of_egfr_amplicons_at_fkbp9_is_a_paralog(cnscape, data, annotate, tmp_path):
    arguments = annotate("chrom,start,end,direction\n7,33002527,33018377,gain\n7,55767367,55792610,gain\n")
    cohort = data / "cohorts/gbm_tcga_snp6_nocnv_hg19_with_normals.seg.gz"
    cnscape(*arguments, "--cohort", cohort)
    regions = read_tsv(tmp_path / "out/regions.tsv")
    assert regions["class"].tolist() == ["artefact", "somatic"]
    assert "A paralog: it duplicates chr7:55,7" in regions["evidence"][0]


def test_leukaemia_normals_run_as_tumours_give_at_most_two_somatic_regions(cnscape, data, tmp_path):
    normals = read_cohort([data / "cohorts/laml_tcga_snp6_nocnv_hg19_with_normals.seg.gz"]).normals
    write_segments(normals, tmp_path / "normals.seg")
    cnscape("run", tmp_path / "normals.seg", "--all-tumours", "--no-report", "-o", tmp_path / "out")
    assert json.loads((tmp_path / "out/summary.json").read_text())["n_somatic"] <= 2


def test_a_panel_map_makes_untargeted_genes_and_regions_missing(cnscape, test_data, tmp_path):
    samples = read_tsv(test_data / "cohort.seg")["ID"].unique()
    (tmp_path / "small.txt").write_text("EGFR\nPTEN\n")
    (tmp_path / "map.tsv").write_text("".join(f"{sample}\tsmall\n" for sample in samples[:10]))
    options = ["--panel", tmp_path / "small.txt", "--panel-map", tmp_path / "map.tsv", "--no-report"]
    cnscape("run", test_data / "cohort.seg", *options, "-o", tmp_path / "out")
    gene_calls, calls = (read_tsv(tmp_path / f"out/{stem}.tsv") for stem in ("gene_calls", "calls"))
    assert gene_calls.set_index("gene").loc[["EGFR", "MYC"]].isna().sum(axis=1).tolist() == [0, 10]
    calls["chrom"] = read_tsv(tmp_path / "out/regions.tsv")["chrom"]
    assert calls.set_index("chrom").loc[["7", "8"], samples].isna().sum(axis=1).tolist() == [0, 10]
