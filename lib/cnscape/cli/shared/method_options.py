"""The options of the region methods. One that belongs to another method is refused, never ignored."""

import argparse
from typing import Any

from cnscape.api.methods import DEFAULT_METHOD, METHODS, RegionMethod, create_method, list_parameters
from cnscape.errors import InputError
from cnscape.recurrence.published.scan import DEFAULT_BANDWIDTH, DENSITIES, MISSING_RULES, NORMALISATIONS

_OPTIONS: dict[str, dict[str, tuple[dict[str, Any], str]]] = {
    "call": {
        "max_q": ({"type": float}, "largest false discovery rate, over gains and losses together"),
        "confidence": ({"type": float}, "confidence level of a region's bounds"),
        "quantile": ({"type": float}, "fraction of the genome that lies below the threshold"),
    },
    "scan": {
        "bandwidth": ({"type": float}, f"SD of the kernel in log2 units; the probes' noise, else {DEFAULT_BANDWIDTH}"),
        "normalise": (
            {"choices": NORMALISATIONS},
            "divide densities by the largest row sum (as published) or their own",
        ),
        "density": ({"choices": DENSITIES}, "where the density is taken; genome also shows whole-chromosome events"),
        "missing": ({"choices": MISSING_RULES}, "rescale sums for unmeasured tumours, or omit them so gaps are peaks"),
    },
    "baseline": {"baseline_mb": ({"type": float}, "waves in the entropy longer than this many megabases are removed")},
    "run": {"no_baseline": ({"nargs": 0, "const": True}, "keep broad events in the track")},
}
_OWNERS = {parameter: method for method in METHODS for parameter in list_parameters(method)}


class _StoreExplicit(argparse.Action):
    """Stores a value and records that it was given, which a value equal to the default cannot show."""

    def __call__(self, parser: Any, namespace: argparse.Namespace, values: Any, option_string: Any = None) -> None:
        setattr(namespace, self.dest, self.const if self.nargs == 0 else values)
        namespace.explicit_options = (*namespace.explicit_options, self.dest)


def add_method_options(parser: argparse.ArgumentParser, *steps: str) -> None:
    """Add ``--method`` and each method's options for these steps."""
    add = parser.add_argument_group("method").add_argument
    meaning = "calibrated gives each region a q; published is that of Freire et al. 2008 (default: %(default)s)"
    add("--method", choices=list(METHODS), default=DEFAULT_METHOD.name, help=meaning)
    for name, (settings, meaning) in (option for step in steps for option in _OPTIONS[step].items()):
        default = getattr(METHODS[_OWNERS[name]], name)
        meaning = f"{_OWNERS[name]}: {meaning}" + (" (default: %(default)s)" if default else "")
        add(f"--{name.replace('_', '-')}", action=_StoreExplicit, default=default, help=meaning, **settings)
    parser.set_defaults(explicit_options=(), method_options=[name for step in steps for name in _OPTIONS[step]])


def build_method(args: argparse.Namespace) -> RegionMethod:
    """The method that the options describe."""
    for name in args.explicit_options:
        if _OWNERS[name] != args.method:
            raise InputError(
                f"`{name}` belongs to the {_OWNERS[name]} method, and this is the {args.method} one. Leave it out, or "
                f'give `method="{_OWNERS[name]}"`.'
            )
    return create_method(args.method, vars(args))
