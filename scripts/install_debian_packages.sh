#!/bin/sh
# Install those of the named Debian packages that are missing. Without root and apt, only name them.
set -eu

missing=
for package in "$@"; do
    dpkg-query --show --showformat '${db:Status-Status}' "$package" 2> /dev/null | grep -qx installed ||
        missing="$missing $package"
done
[ -n "$missing" ] || exit 0

if [ "$(id -u)" -eq 0 ] && command -v apt-get > /dev/null; then
    apt-get update -qq
    # shellcheck disable=SC2086
    DEBIAN_FRONTEND=noninteractive apt-get install -qq --yes --no-install-recommends $missing > /dev/null
else
    echo "Not root on Debian, so these were not installed; some tests need them or their equivalents:$missing" >&2
fi
