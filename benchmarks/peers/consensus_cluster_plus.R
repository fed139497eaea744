# Usage: Rscript consensus_cluster_plus.R FOLDER ALGORITHM LINKAGE DISTANCE RESAMPLES MAX_K
# Reads FOLDER/matrix.txt and writes each k's consensus and clusters there, with the CPU seconds of the resampling.
library(ConsensusClusterPlus)
args <- commandArgs(trailingOnly = TRUE)
setwd(args[1])
values <- as.matrix(read.table("matrix.txt"))
n_resamples <- as.integer(args[5])
max_k <- as.integer(args[6])
save_as <- function(x, name) write.table(x, name, row.names = FALSE, col.names = FALSE)

# The package's resampling alone is timed: its main function also draws figures.
set.seed(1)
time <- system.time(consensus <- ConsensusClusterPlus:::ccRun(
  d = values, maxK = max_k, repCount = n_resamples, pItem = 0.8, pFeature = 1, clusterAlg = args[2],
  innerLinkage = args[3], distance = args[4], verbose = FALSE, corUse = "everything"
))
save_as(time[["user.self"]] + time[["sys.self"]], "seconds.txt")

pdf(NULL)
result <- ConsensusClusterPlus(values, maxK = max_k, ml = consensus)
for (k in 2:max_k) save_as(result[[k]]$consensusMatrix, sprintf("consensus_%d.txt", k))
save_as(t(sapply(2:max_k, function(k) result[[k]]$consensusClass)), "clusters.txt")

# Hierarchical clustering draws nothing else, so the same seed gives its resamples again.
set.seed(1)
n <- ncol(values)
save_as(t(replicate(n_resamples, sort(sample(n, floor(0.8 * n))) - 1)), "resamples.txt")
