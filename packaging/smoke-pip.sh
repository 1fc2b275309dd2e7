#!/bin/sh
# Install Gapwatch with pip into a new environment outside the checkout, and use it there.
# $1 is what pip is given: a wheel's whole path, or git+file://…
set -eu
smoke=$(cd "$(dirname "$0")" && pwd)/smoke.sh
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
cd "$folder"
python3 -m venv environment
environment/bin/pip install --quiet "$1"
environment/bin/pip check
GAPWATCH_HOME=$folder/data sh "$smoke" "$folder/environment/bin/gapwatch"
