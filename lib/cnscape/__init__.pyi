from cnscape.api.annotation import annotate_recurrent_regions as annotate_recurrent_regions
from cnscape.api.methods.calibrated import CalibratedMethod as CalibratedMethod
from cnscape.api.methods.published import PublishedMethod as PublishedMethod
from cnscape.api.output import write_results as write_results
from cnscape.api.project import project_genes as project_genes
from cnscape.api.regions import find_recurrent_regions as find_recurrent_regions
from cnscape.api.steps import call_recurrent_regions as call_recurrent_regions
from cnscape.api.steps import scan_genome as scan_genome
from cnscape.api.steps import subtract_baseline as subtract_baseline
from cnscape.api.stored_run import read_run as read_run
from cnscape.diagnostics import Diagnostic as Diagnostic
from cnscape.errors import InputError as InputError
from cnscape.genes.windows import ProjectionSettings as ProjectionSettings
from cnscape.io.cohort import read_cohort as read_cohort
from cnscape.io.copy_number.reader import ReadOptions as ReadOptions
from cnscape.profiles.cohort import Cohort as Cohort
from cnscape.profiles.levels import Cutoffs as Cutoffs
from cnscape.results.base import Result as Result
from cnscape.results.metadata import SampleMetadata as SampleMetadata
from cnscape.results.regions import RegionResult as RegionResult

__version__: str
