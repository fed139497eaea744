import pandas as pd

from cnscape.genes.groups import select_tumour_per_patient


def test_a_matrix_loses_the_normals_and_recurrences_that_a_cohort_would():
    patients = pd.Series({"P1-T": "P1", "P1-N": "P1", "TCGA-AB-0001-02A": "A", "TCGA-AB-0001-03A": "A"})
    assert select_tumour_per_patient(patients)[0].tolist() == ["P1-T", "TCGA-AB-0001-03A"]
