# usage: Rscript dnacopy.R PROBES.tsv OUT.seg SEED
# Smooths and segments with DNAcopy's defaults, and prints the CPU seconds of those two steps.
suppressMessages(library(DNAcopy))
args <- commandArgs(trailingOnly = TRUE)
set.seed(as.integer(args[3]))
n_columns <- ncol(read.delim(args[1], nrows = 1))
probes <- read.delim(args[1], check.names = FALSE, colClasses = c("character", rep("numeric", n_columns - 1)))
samples <- names(probes)[-(1:2)]
ids <- paste0("s", seq_along(samples))
time <- system.time({
    arrays <- suppressWarnings(CNA(as.matrix(probes[samples]), probes$chrom, probes$position, sampleid = ids))
    found <- segment(smooth.CNA(arrays), verbose = 0)$output
})
found <- data.frame(
    sample = samples[match(found$ID, ids)], chrom = found$chrom, n_probes = found$num.mark, log2 = found$seg.mean
)
write.table(found, args[2], sep = "\t", quote = FALSE, row.names = FALSE)
cat(time[["user.self"]] + time[["sys.self"]])
