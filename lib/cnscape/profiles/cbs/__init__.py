"""Circular binary segmentation, written from Olshen et al. (2004) and Venkatraman and Olshen (2007).

An *arc* is a run of ``k`` of the ``n`` probes being tested. With the values centred and ``d`` their sum over the arc,
its *score* is the between-group sum of squares, ``d² n / (k (n − k))``. It orders arcs as the t statistic does.
"""
