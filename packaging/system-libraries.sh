#!/bin/sh
# Install what Qt and Python's venv need on Debian or Ubuntu, if any of it is missing. $1 is the Python to use.
set -eu
command -v dpkg-query >/dev/null || exit 0

missing=""
for package in libegl1 libgl1 libdbus-1-3 libfontconfig1 libglib2.0-0 libxkbcommon0 libxkbcommon-x11-0 libx11-xcb1 \
    libxcb-cursor0 libxcb-icccm4 libxcb-image0 libxcb-keysyms1 libxcb-randr0 libxcb-render-util0 libxcb-shape0 \
    libxcb-xkb1 fonts-inter; do
    # Newer releases name some libraries with a t64 suffix.
    dpkg-query -W -f='${Status}\n' "$package" "${package}t64" 2>/dev/null | grep -q 'ok installed' ||
        missing="$missing $package"
done
"${1:-python3}" -c 'import ensurepip' 2>/dev/null || missing="$missing python3-venv"
[ -n "$missing" ] || exit 0

install="apt-get update -qq && DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends$missing"
if [ "$(id -u)" = 0 ]; then
    sh -c "$install"
elif command -v sudo >/dev/null && echo "Gapwatch needs these system packages:$missing" && sudo sh -c "$install"; then
    :
else
    echo "Run this as root, then try again: apt-get install$missing" >&2
    exit 1
fi
