"""Findings and methods text of simulations."""

from cnscape.profiles.ids import format_count
from cnscape.results.base import Description
from cnscape.results.simulate import SimulationResult, SimulationStudyResult


def describe_simulation(result: SimulationResult) -> Description:
    """The size of a simulated cohort and its planted events."""
    parameters, tumours = result.parameters, format_count(len(result.patients), "tumour")
    events = result.truth["direction"].replace("neutral", "copy-neutral LOH")
    planted = ", ".join(f"{name} {event}" for name, event in zip(result.truth["name"], events, strict=True))
    planted = planted or "nothing (a null cohort)"
    return Description(
        (f"SIMULATED data: {tumours} with matched normals on {result.build}.", f"Planted: {planted}."),
        f"cnscape simulated {tumours} on {len(result.markers):,} {parameters.platform} markers of {result.build} "
        f"(seed {parameters.seed}), with a mean of {parameters.passengers:g} focal passenger events each. "
        f"Planted at an expected prevalence of {parameters.prevalence:g}: {planted}.",
    )


def describe_study(result: SimulationStudyResult) -> Description:
    """Each method's range of AUCs where Freire et al. report perfect classification."""
    source = f"{result.tumour_count:,} {'real' if result.has_real_background else 'simulated'} tumours"
    findings = [f"SIMULATED gains were planted in {source}."]
    if len(claimed := result.study.query("amplitude > 0.2 and prevalence > 0.05")):
        findings.append("The paper reports an AUC of 1 at amplitudes over 0.2 and prevalences over 5%. Here it is:")
    for (background, method), auc in claimed.groupby(["background", "method"], sort=False)["auc"]:
        findings.append(f"{method.capitalize()} method, {background} background: {auc.min():.2f} to {auc.max():.2f}.")
    return Description(
        tuple(findings),
        f"After Freire et al. (2008, PLoS ONE 3:e4076), gains of 1 Mb were planted every 20 Mb in {source}, in their "
        f"shuffled values and in normal noise (seed {result.parameters.seed}). Both scans of cnscape were run with "
        "their defaults and scored by the area under the ROC curve over 1 Mb bins.",
    )
