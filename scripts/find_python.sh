#!/bin/sh
# Print the path of a Python interpreter of one of the given versions, such as 3.14, in order of preference.
# If there is none, install the first version in cnscape's cache directory with conda or uv.
set -eu

cache=${XDG_CACHE_HOME:-$HOME/.cache}/cnscape

# A candidate is run, because a version manager's shim exists even where its version does not.
print_interpreter() {
    [ -x "$1" ] && "$1" -c "import sys; assert '%d.%d' % sys.version_info[:2] == '$2'; print(sys.executable)" 2> /dev/null
}

for version in "$@"; do
    IFS=:
    for directory in $PATH "$cache/python-$version/bin"; do
        for name in "python$version" python3; do
            print_interpreter "$directory/$name" "$version" && exit 0
        done
    done
    unset IFS
done

for installer in micromamba mamba conda; do
    if command -v "$installer" > /dev/null; then
        echo "Installing Python $1 in $cache/python-$1" >&2
        "$installer" create --yes --quiet --override-channels --channel conda-forge --prefix "$cache/python-$1" \
            "python=$1" >&2 && print_interpreter "$cache/python-$1/bin/python3" "$1" && exit 0
    fi
done
if command -v uv > /dev/null; then
    uv python install --quiet --no-bin "$1" >&2 && uv python find --system "$1" && exit 0
fi

echo "Install Python $1 so that python$1 is on the PATH, or install micromamba or uv, and run make again." >&2
exit 1
