"""Linear support vector machines on the leading genes of a ranking.

Cross-validation fits 10⁵ machines of under 100 samples each, so a library's overhead per call would dominate. The
solver is LIBSVM's: sequential minimal optimisation with second-order pair selection (Fan, Chen and Lin 2005).
"""

import numpy as np

from cnscape.jit import compile_function

_TOLERANCE = 1e-3
_MIN_CURVATURE = 1e-12
_MIN_RELATIVE_SD = 1e-9


@compile_function
def standardise_genes(values: np.ndarray, training: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Z-scores of samples by genes, with the mean and SD of the rows ``training``. A missing value scores 0."""
    sample_count, gene_count = values.shape
    z, means, sds = np.empty(values.shape), np.zeros(gene_count), np.zeros(gene_count)
    measured_counts = np.zeros(gene_count)
    for sample in training:
        for gene in range(gene_count):
            is_missing = np.isnan(values[sample, gene])
            means[gene] += 0.0 if is_missing else values[sample, gene]
            measured_counts[gene] += 0.0 if is_missing else 1.0
    for gene in range(gene_count):
        means[gene] /= max(measured_counts[gene], 1.0)
    for sample in range(sample_count):
        for gene in range(gene_count):
            deviation = values[sample, gene] - means[gene]
            z[sample, gene] = 0.0 if np.isnan(deviation) else deviation
    for sample in training:
        for gene in range(gene_count):
            sds[gene] += z[sample, gene] * z[sample, gene]
    for gene in range(gene_count):
        sd = np.sqrt(sds[gene] / len(training))
        sds[gene] = sd if sd > _MIN_RELATIVE_SD * abs(means[gene]) else 1.0
    for sample in range(sample_count):
        for gene in range(gene_count):
            z[sample, gene] /= sds[gene]
    return z, means, sds


@compile_function
def fit_nested_svms(
    z: np.ndarray, training: np.ndarray, is_first: np.ndarray, gene_counts: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Weights and intercepts of a machine on the leading columns of ``z`` for each of the ascending ``gene_counts``.

    ``z`` is samples by genes, of which the rows ``training`` are used. A positive score predicts ``is_first``. The two
    groups have equal total weight. The cost is 1 over the gene count, so that duplicate genes change nothing.
    """
    sample_count, first_count = len(training), 0
    for sample in training:
        first_count += is_first[sample]
    lower, upper, coefficients = np.zeros(sample_count), np.zeros(sample_count), np.zeros(sample_count)
    # Each machine starts from the solution before it, and the first from its bounds, where most coefficients end.
    for sample in range(sample_count):
        if is_first[training[sample]]:
            coefficients[sample] = upper[sample] = sample_count / 2 / first_count
        else:
            coefficients[sample] = lower[sample] = -sample_count / 2 / (sample_count - first_count)
    kernel, previous_count = np.zeros((sample_count, sample_count), np.float32), 0  # As in LIBSVM.
    weights, intercepts = np.zeros((len(gene_counts), z.shape[1])), np.zeros(len(gene_counts))
    for index, gene_count in enumerate(gene_counts):
        added = np.zeros((gene_count - previous_count, sample_count), np.float32)
        for sample in range(sample_count):
            source = z[training[sample], previous_count:]
            for gene in range(len(added)):
                added[gene, sample] = source[gene]
        products = np.dot(added.T, added)
        scale, retained = np.float32(1 / gene_count), np.float32(previous_count / gene_count)
        for row in range(sample_count):
            for column in range(sample_count):
                kernel[row, column] = kernel[row, column] * retained + products[row, column] * scale
        intercepts[index] = _solve_dual(kernel, lower, upper, coefficients)
        for sample in range(sample_count):
            coefficient, source = coefficients[sample] / gene_count, z[training[sample]]
            for gene in range(gene_count):
                weights[index, gene] += coefficient * source[gene]
        previous_count = gene_count
    return weights, intercepts


@compile_function
def _solve_dual(kernel: np.ndarray, lower: np.ndarray, upper: np.ndarray, coefficients: np.ndarray) -> float:
    """Optimise the signed dual ``coefficients`` in place, within their bounds and sum. Returns the intercept."""
    sample_count = len(kernel)
    gradient, diagonal, scores = np.zeros(sample_count), np.zeros(sample_count), np.zeros(sample_count)
    for sample in range(sample_count):
        diagonal[sample], coefficient = kernel[sample, sample], coefficients[sample]
        gradient[sample] += 1.0 if upper[sample] else -1.0
        for other in range(sample_count):
            gradient[other] -= coefficient * kernel[sample, other]
    while True:
        for sample in range(sample_count):
            scores[sample] = gradient[sample] if coefficients[sample] < upper[sample] else -np.inf
        raised = _find_argmax(scores)
        highest, raised_diagonal, row, violation_count = scores[raised], diagonal[raised], kernel[raised], 0
        for sample in range(sample_count):
            gap = highest - gradient[sample] if coefficients[sample] > lower[sample] else -np.inf
            violation_count += gap >= _TOLERANCE
            scores[sample] = gap * abs(gap) / max(raised_diagonal + diagonal[sample] - 2 * row[sample], _MIN_CURVATURE)
        if not violation_count:
            break
        lowered = _find_argmax(scores)
        room_up, room_down = upper[raised] - coefficients[raised], coefficients[lowered] - lower[lowered]
        step = min(scores[lowered] / (highest - gradient[lowered]), room_up, room_down)
        # Rounding must not leave a coefficient just inside its bound, where it would count as free.
        coefficients[raised] = upper[raised] if room_up - step < _MIN_CURVATURE else coefficients[raised] + step
        coefficients[lowered] = lower[lowered] if room_down - step < _MIN_CURVATURE else coefficients[lowered] - step
        for sample in range(sample_count):
            gradient[sample] -= step * (row[sample] - kernel[lowered, sample])
    lowest = np.inf
    for sample in range(sample_count):
        if coefficients[sample] > lower[sample]:
            lowest = min(lowest, gradient[sample])
    return float(highest + lowest) / 2


@compile_function
def _find_argmax(values: np.ndarray) -> int:
    """``np.argmax`` for values without NaN, in loops that the compiler vectorises."""
    bits, largest, index = values.view(np.int64), np.iinfo(np.int64).min, 0
    for position in range(len(bits)):
        largest = max(largest, bits[position] ^ ((bits[position] >> 63) & np.iinfo(np.int64).max))
    largest ^= (largest >> 63) & np.iinfo(np.int64).max
    for position in range(len(bits)):
        index = max(index, position if bits[position] == largest else 0)
    return index


@compile_function
def predict_scores(
    values: np.ndarray, ranked: np.ndarray, training: np.ndarray, is_first: np.ndarray, gene_counts: np.ndarray
) -> np.ndarray:
    """Training sets by gene counts by samples: the score of each sample outside the set, and 0 inside it.

    ``values`` is genes by samples. ``ranked`` holds each set's best genes, and ``training`` is true for its members.
    """
    scores = np.zeros((len(training), len(gene_counts), len(is_first)))
    selected, members = np.empty((len(is_first), ranked.shape[1])), np.empty(len(is_first), np.int64)
    for index in range(len(training)):
        member_count = 0
        for sample in range(len(is_first)):
            members[member_count] = sample
            member_count += training[index, sample]
        for rank in range(ranked.shape[1]):
            row = values[ranked[index, rank]]
            for sample in range(len(is_first)):
                selected[sample, rank] = row[sample]
        z = standardise_genes(selected, members[:member_count])[0]
        weights, intercepts = fit_nested_svms(z, members[:member_count], is_first, gene_counts)
        for sample in range(len(is_first)):
            if not training[index, sample]:
                for model, gene_count in enumerate(gene_counts):
                    score = intercepts[model]
                    for rank in range(gene_count):
                        score += weights[model, rank] * z[sample, rank]
                    scores[index, model, sample] = score
    return scores
