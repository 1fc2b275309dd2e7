#!/bin/sh
# As an administrator, in Git's shell on a machine with no Gapwatch: install $1, and use, upgrade and remove it.
set -eu
fail() { echo "FAILED: $1" >&2; exit 1; }
silently() { MSYS2_ARG_CONV_EXCL='*' "$1" /S; }
setup=$(realpath "$1") smoke=$(realpath "$(dirname "$0")/smoke.sh")
installed=$(cygpath "$PROGRAMFILES")/Gapwatch data=$(cygpath "$LOCALAPPDATA")/gapwatch
cd "$(mktemp -d)"

silently "$setup"
(cd "$installed" && sha256sum --check --quiet SHA256SUMS)
sh "$smoke" "$installed/gapwatch.exe"

# Started from PowerShell, the windowed program has no standard streams, as from the Start menu
window=$(powershell -NoProfile -Command "(Start-Process -PassThru '$(cygpath -w "$installed/gapwatchw.exe")').Id" | tr -d '\r')
sleep 90
! silently "$setup" || fail "it was upgraded under a running watch"
powershell -NoProfile -Command "\$p = Get-Process -Id $window; if (-not \$p.CloseMainWindow() -or -not \$p.WaitForExit(60000)) { exit 1 }" ||
    fail "the window did not stay open, or did not close"
! grep -A 30 -E ' (ERROR|CRITICAL) ' "$data/logs/gapwatch.log" || fail "it logged an error"
sleep 5

cp bnn.safetensors "$installed/mine.safetensors"
find "$data" "$installed/mine.safetensors" -type f -exec sha256sum {} + >kept.txt
silently "$setup"
(cd "$installed" && sha256sum --check --quiet SHA256SUMS)
silently "$installed/uninstall.exe" # which returns at once
for _ in $(seq 120); do if [ -e "$installed/uninstall.exe" ]; then sleep 1; fi; done
[ "$(ls "$installed")" = mine.safetensors ] || fail "removing left: $(ls "$installed")"
sha256sum --check --quiet kept.txt
echo "Passed: the window, upgrading and removing"
