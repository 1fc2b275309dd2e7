#!/bin/sh
# Use an installed Gapwatch as a user would, with no display and no Python, and leave what it made in the current
# folder. $1 is the program. It runs on Linux, and on Windows in Git's shell.
set -eu
gapwatch=$1
expect() { grep -q "$1" "$2" || { cat "$2" >&2; echo "FAILED: $2 lacks: $1" >&2; exit 1; }; }

"$gapwatch" check
"$gapwatch" simulate DL27 --hours 0.5 --out sea.csv
"$gapwatch" forecast sea.csv --out hybrid.csv --alarms alarms.csv
expect ',gap_m,' hybrid.csv
"$gapwatch" train sea.csv --model bnn --out bnn.safetensors >bnn.txt # unlike hybrid, it fails if torch cannot train
"$gapwatch" forecast sea.csv --model bnn.safetensors --out bnn.csv
expect ',gap_m,' bnn.csv
"$gapwatch" report sea.csv --out report.html
expect 'image/svg' report.html

mkdir campaign # whose jobs run in processes of their own
for seed in 1 2; do "$gapwatch" simulate DL26 --hours 0.2 --seed $seed --out campaign/run$seed.csv; done
"$gapwatch" report campaign --jobs 2 --out report.pdf
expect '^%%EOF' report.pdf

"$gapwatch" live --headless >live.txt 2>&1 &
watch=$!
trap 'kill $watch 2>/dev/null || true' EXIT
for _ in 1 2 3 4 5 6; do
    "$gapwatch" emit sea.csv --duration 10
    if grep -q 'traffic is SIMULATED' live.txt; then break; fi
done
expect 'traffic is SIMULATED' live.txt
kill $watch
wait $watch || true
"$gapwatch" convert "$(sed -n 's/.*Recording to //p' live.txt | tr -d '\r' | head -n 1)" --out recorded.csv
expect lngc_heave_m recorded.csv
echo "Passed: check, simulate, forecast, train, report, live, emit and convert"
