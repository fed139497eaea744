"""A simulated cohort: events summed into copies, diluted by normal cells and read off a platform's markers."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from cnscape.errors import InputError
from cnscape.genome.build import Genome
from cnscape.profiles.simulation import events
from cnscape.profiles.simulation.markers import find_marker_ranges
from cnscape.profiles.simulation.truth import SUBTYPES

_PURITY = (0.55, 0.95)
_MIN_COPIES = 0.2  # Background signal keeps a homozygous deletion finite.
_WAVE_SD = 0.015
_GAP_BP = 1_000_000
_DROPOUT = 0.03


@dataclass(frozen=True, eq=False)
class Simulation:
    """A simulated cohort and its ground truth.

    Attributes
    ----------
    tumours, normals
        Segments, as in a ``Cohort``.
    patients
        ``patient tumour normal subtype purity noise``; ``tumour`` and ``normal`` are sample ids.
    truth
        The planted events, with their realised prevalence.
    carriers
        Planted events by tumours; True for a carrier.
    markers
        ``chrom start end`` of the platform.
    """

    tumours: pd.DataFrame
    normals: pd.DataFrame
    patients: pd.DataFrame
    truth: pd.DataFrame
    carriers: pd.DataFrame
    markers: pd.DataFrame


def simulate_cohort(
    genome: Genome,
    markers: pd.DataFrame,
    truth: pd.DataFrame,
    *,
    n_tumours: int = 100,
    passengers: float = 25,
    noise: float = 0.2,
    gaps: bool = False,
    alleles: bool = False,
    rng: np.random.Generator,
) -> Simulation:
    """Simulate tumours and their matched normals.

    Parameters
    ----------
    markers, truth
        From ``draw_markers`` and ``plan_truth``.
    passengers
        Mean number of focal passenger events in a tumour.
    noise
        Typical SD of a probe's log2 ratio.
    gaps
        As in exome data: segments stop where markers lie over 1 Mb apart, and each sample lacks a few.
    alleles
        Whether the tumours' segments have ``major_cn`` and ``minor_cn``. The log2 ratios do not depend on this.
    """
    names = pd.Series([f"SIM-{number:0{max(3, len(str(n_tumours)))}d}" for number in range(1, n_tumours + 1)])
    subtypes = rng.permutation(np.resize(SUBTYPES, n_tumours))
    patients = pd.DataFrame({"patient": names, "tumour": names + "-T", "normal": names + "-N", "subtype": subtypes})
    patients["purity"] = rng.uniform(*_PURITY, n_tumours).round(2)
    patients["noise"] = noise * rng.lognormal(0, 0.15, n_tumours)

    somatic = [events.draw_passengers(genome, n_tumours, passengers, rng=rng)]
    inherited = [events.draw_rare_variants(genome, n_tumours, rng=rng)]
    carriers = np.zeros((len(truth), n_tumours), dtype=bool)
    for row, locus in enumerate(truth.itertuples()):
        planted = events.draw_planted_events(locus, subtypes, rng=rng)
        (inherited if locus.kind == "inherited" else somatic).append(planted)
        carriers[row, planted["patient"]] = True
    in_normals = pd.concat(inherited).assign(somatic=False)
    in_tumours = pd.concat([in_normals, pd.concat(somatic).assign(somatic=True)])
    if markers.empty:
        raise InputError("The platform has no markers on the autosomes. Check the genome and the genes.")
    return Simulation(
        tumours=_measure_segments(in_tumours, markers, patients.assign(sample=patients["tumour"]), gaps, rng, alleles),
        normals=_measure_segments(in_normals, markers, patients.assign(sample=patients["normal"]), gaps, rng),
        patients=patients,
        truth=truth.assign(prevalence=carriers.mean(axis=1)),
        carriers=pd.DataFrame(carriers, index=pd.Index(truth["name"], name="region"), columns=list(patients["tumour"])),
        markers=markers,
    )


def _measure_segments(
    changes: pd.DataFrame,
    markers: pd.DataFrame,
    patients: pd.DataFrame,
    gaps: bool,
    rng: np.random.Generator,
    alleles: bool = False,
) -> pd.DataFrame:
    """Segments of all patients in one sweep, along an axis on which their markers lie end to end."""
    marker_count, starts, ends = len(markers), markers["start"].to_numpy(), markers["end"].to_numpy()
    new_piece = markers["chrom"].ne(markers["chrom"].shift()).to_numpy(dtype=bool, copy=True)
    if gaps:
        new_piece[1:] |= starts[1:] - ends[:-1] > max(_GAP_BP, 20 * np.median(np.diff(starts)))
    fixed = (np.arange(len(patients))[:, None] * marker_count + np.flatnonzero(new_piece)).ravel()
    first, stop = find_marker_ranges(markers, changes)
    is_measured = stop > first
    offset = changes["patient"].to_numpy()[is_measured] * marker_count
    opens, closes = first[is_measured] + offset, stop[is_measured] + offset
    cuts = np.unique(np.concatenate([fixed, opens, closes, [len(patients) * marker_count]]))
    patient, row = np.divmod(cuts[:-1], marker_count)
    n_probes = np.diff(cuts)

    def sum_copies(copies: pd.Series) -> np.ndarray:
        added, removed = (
            np.bincount(np.searchsorted(cuts, edges), copies[is_measured], len(cuts)) for edges in (opens, closes)
        )
        return np.asarray(np.maximum(2 + np.cumsum(added - removed)[:-1], 0))

    normal, tumour = sum_copies(changes["copies"].mask(changes["somatic"], 0)), sum_copies(changes["copies"])
    tumour[normal == 0] = 0  # What was never inherited cannot be gained.
    purity = patients["purity"].to_numpy()[patient]
    log2 = np.log2(np.maximum(purity * tumour + (1 - purity) * normal, _MIN_COPIES) / 2)
    log2 += rng.normal(0, np.hypot(_WAVE_SD, patients["noise"].to_numpy()[patient] / np.sqrt(n_probes)))
    segments = pd.DataFrame(
        {
            "sample": patients["sample"].array.take(patient),
            "chrom": markers["chrom"].array.take(row),
            "start": starts[row],
            "end": ends[row + n_probes - 1],
            "n_probes": n_probes,
            "log2": log2.round(4),
        }
    )
    if alleles:
        # A homozygous deletion removes both alleles, and any other event changes one of them, drawn at random.
        copies, on_allele = changes["copies"], rng.spawn(1)[0].random(len(changes)) < 0.5
        allele = sum_copies((copies * on_allele).mask(copies == -2, -1)) - 1
        has_loh = sum_copies((copies == 0).astype(int)) > 2
        minor = np.where(has_loh, 0, np.minimum(allele, tumour - allele).clip(0))
        segments = segments.assign(major_cn=tumour - minor, minor_cn=minor)
    return segments[rng.random(len(segments)) >= _DROPOUT].reset_index(drop=True) if gaps else segments
