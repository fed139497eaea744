"""From transcripts to one interval a gene."""

import numpy as np
import pandas as pd

from cnscape.genome.build import Genome
from cnscape.genome.chromosomes import encode_chromosomes, sort_by_position

GENE_COLUMNS = ["gene", "chrom", "start", "end", "strand", "coding"]


def collapse_transcripts(transcripts: pd.DataFrame, genome: Genome) -> tuple[pd.DataFrame, int]:
    """One row a symbol, in genome order, and the number of symbols that had more than one locus.

    A locus is a run of overlapping transcripts of one symbol. Spanning two distant copies would make a gene of
    megabases, so one is kept: a coding one, then that with most transcripts, the longest, and the first in the genome
    (X before Y). Input and output have ``GENE_COLUMNS``.
    """
    symbol, _ = pd.factorize(transcripts["gene"], sort=True)
    code = encode_chromosomes(transcripts["chrom"], genome)
    strand, _ = pd.factorize(transcripts["strand"], sort=True)
    order = np.lexsort((strand, transcripts["start"], code, symbol))
    rows = transcripts.assign(symbol=symbol, code=code).iloc[order].reset_index(drop=True)
    previous_end = rows.groupby(["symbol", "code"])["end"].cummax().groupby([rows["symbol"], rows["code"]]).shift()
    by_locus = rows.groupby((~(rows["start"] <= previous_end)).cumsum().to_numpy())
    loci = by_locus.head(1).assign(
        end=by_locus["end"].max().to_numpy(), coding=by_locus["coding"].any().to_numpy(), n=by_locus.size().to_numpy()
    )
    best_first = np.lexsort((loci["start"] - loci["end"], -loci["n"], ~loci["coding"], loci["symbol"]))
    genes = loci.iloc[best_first].drop_duplicates("symbol")
    return sort_by_position(genes[GENE_COLUMNS], genome), loci["symbol"][loci["symbol"].duplicated()].nunique()
