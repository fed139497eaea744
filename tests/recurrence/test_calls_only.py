import pandas as pd


def test_a_list_of_calls_is_asked_about_and_then_gives_the_planted_genes(cnscape, refusal, test_data, tmp_path):
    segments, path = pd.read_csv(test_data / "cohort.seg", sep="\t"), tmp_path / "calls.seg"
    segments[segments["seg.mean"].abs() > 0.2].to_csv(path, sep="\t", index=False)
    arguments = ["run", path, "--build", "hg19", "--no-report", "-o", tmp_path / "out"]
    assert "--gaps neutral" in refusal(*arguments)
    cnscape(*arguments, "--gaps", "neutral")
    genes = pd.read_csv(tmp_path / "out" / "region_genes.tsv", sep="\t")["gene"]
    assert {"EGFR", "MYC", "CDKN2A", "PTEN"} <= set(genes)
