"""The findings and methods text of the main job and of ``call``."""

from cnscape.profiles.cohort import select_used_samples
from cnscape.profiles.ids import format_count, format_ids
from cnscape.reporting.arms import ARM_METHODS, describe_arm_findings
from cnscape.reporting.atlas import describe_comparison
from cnscape.reporting.calls import describe_carriers, describe_thresholds
from cnscape.reporting.scores import describe_loh
from cnscape.results.base import Description
from cnscape.results.regions import CallResult, RegionResult


def describe_call(result: CallResult) -> Description:
    """Describe regions that are not annotated yet."""
    gain_count = int((result.regions["direction"] == "gain").sum())
    counts = (
        f"Recurrent regions: {gain_count:,} gained and {len(result.regions) - gain_count:,} lost. "
        "Some may be inherited variants; `annotate()` tells them apart."
    )
    details = _describe_detection(result)
    return Description((counts, *details.findings), details.methods)


def describe_run(result: RegionResult) -> Description:
    """Describe the main job from the descriptions of its steps."""
    call, annotation = _describe_detection(result.call), result.annotation.get_description()
    further = [result.gene_matrix.get_description(), result.scores.get_description()]
    further += [describe_loh(result.loh.frequencies)] if result.loh else []
    further += [describe_comparison(result.comparison)] if result.comparison else []
    findings = tuple(finding for part in (annotation, call, *further) for finding in part.findings)
    return Description(findings, " ".join(part.methods for part in (call, annotation, *further)))


def _describe_detection(result: CallResult) -> Description:
    detection, regions, findings = result.detection, result.regions, []
    method = result.parameters.method.describe_detection(detection)
    if len(faint := regions.loc[regions["n_carriers"] == 0, "region"]):
        findings.append(
            f"No tumour passes the threshold of a carrier in {format_count(len(faint), 'region')} "
            f"({format_ids(faint)}), so prevalence is 0 there. If the tumours are impure, give their purity or lower "
            "the threshold of a shallow change."
        )
    thresholds = describe_thresholds(select_used_samples(detection.cohort.samples, "tumour"), result.parameters.cutoffs)
    methods = [method.methods, thresholds, describe_carriers(detection.carrier_cohort), ARM_METHODS]
    return Description((*findings, *method.findings, describe_arm_findings(result.arms)), " ".join(methods))
