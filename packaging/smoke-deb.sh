#!/bin/sh
# As root: install a .deb into a new Debian root with no Python, and there use, upgrade and remove it.
#   smoke-deb.sh PACKAGE FOLDER [RELEASE]    FOLDER is made, and gets the root and the screenshots
# Needs debootstrap, iproute2, scrot, xdotool and xvfb. The X server stays outside the root, where its own libraries
# cannot make up for one that the package forgot to depend on.
set -eu
package=$1 folder=$2 root=$2/root
fail() { echo "FAILED: $1" >&2; exit 1; }
inside() { chroot "$root" env -i PATH=/usr/sbin:/usr/bin:/sbin:/bin DEBIAN_FRONTEND=noninteractive "$@"; }
crew() { inside su - crew -c "export LANG=C.UTF-8; $1"; }

if [ -z "${SMOKE_APART:-}" ]; then
    mkdir "$folder"
    debootstrap --variant=minbase "${3:-bookworm}" "$root" >"$folder/setup.log"
    cp "$package" "$root/tmp/gapwatch.deb"
    cp "$(dirname "$0")/smoke.sh" "$root/tmp"
    inside apt-get install -y --no-install-recommends /tmp/gapwatch.deb >>"$folder/setup.log" 2>&1 ||
        fail "it did not install; see $folder/setup.log"
    inside useradd --create-home crew
    # From here on there is only loopback, and no mount or process outlives the script
    SMOKE_APART=1 exec unshare --net --mount --pid --fork --kill-child --mount-proc sh "$0" "$@"
fi
ip link set lo up
mount -t proc proc "$root/proc"
mount -t tmpfs tmpfs "$root/dev/shm"

[ -z "$(find "$root/usr" -name 'python3*' ! -type d -path '*/bin/*')" ] || fail "the root has a Python"
inside sh -c 'cd /opt/gapwatch && sha256sum --check --quiet SHA256SUMS'
crew 'sh /tmp/smoke.sh gapwatch'

# The window, on the live watch of a site with both servers
crew 'cp /opt/gapwatch/_internal/resources/reference-site.toml site.toml'
printf '\n[outputs.modbus]\nport = 5020\n[outputs.opcua]\nport = 4840\n' >>"$root/home/crew/site.toml"
Xvfb -displayfd 3 -screen 0 1920x1080x24 -nolisten unix 3>"$folder/display" &
until [ -s "$folder/display" ]; do kill -0 $! && sleep 1; done
DISPLAY=:$(cat "$folder/display") && export DISPLAY
crew "echo \$\$ >/tmp/console.pid && DISPLAY=$DISPLAY exec gapwatch live --site site.toml --commission" &
console=$!
window=$(timeout 120 xdotool search --sync --onlyvisible --name Gapwatch | head -n 1)
[ -n "$window" ] || fail "no window opened"
xdotool windowfocus "$window"
crew "echo \$\$ >/tmp/emit.pid && exec gapwatch emit sea.csv --duration 600" &
sleep 30
for tab in 2 3 4 5 6 1; do
    xdotool key ctrl+$tab sleep 6
    scrot "$folder/tab-$tab.png"
done
for port in 5020 4840; do [ -n "$(ss -Hltn "sport = $port")" ] || fail "nothing serves port $port"; done
! inside dpkg --install /tmp/gapwatch.deb >>"$folder/setup.log" 2>&1 || fail "it was upgraded under a running watch"
xdotool key F1 sleep 6
scrot "$folder/manual.png"
kill "$(cat "$root/tmp/console.pid")" "$(cat "$root/tmp/emit.pid")"
wait $console || fail "the window did not close cleanly"
! grep -A 30 -E ' (ERROR|CRITICAL) ' "$root/home/crew/.local/share/gapwatch/logs/gapwatch.log" || fail "it logged an error"
sleep 3

users_files() { (cd "$root/home/crew" && find . -type f -exec sha256sum {} + | sort); }
users_files >"$folder/before.txt"
grep -q gapwatch/recordings/ "$folder/before.txt" || fail "nothing was recorded"
dpkg-deb --raw-extract "$package" "$folder/next"
sed -i 's/^Version: .*/&+next/' "$folder/next/DEBIAN/control"
dpkg-deb -Znone --build "$folder/next" "$root/tmp/next.deb" >/dev/null
inside dpkg --install /tmp/next.deb
users_files | diff "$folder/before.txt" - || fail "upgrading changed the user's files"
crew 'gapwatch forecast sea.csv --site site.toml --model bnn.safetensors --out /tmp/again.csv && cmp bnn.csv /tmp/again.csv'
users_files >"$folder/before.txt"
inside dpkg --purge gapwatch
users_files | diff "$folder/before.txt" - || fail "removing changed the user's files"
[ -z "$(find "$root/opt" "$root/usr" -name '*gapwatch*' 2>/dev/null)" ] || fail "removing left files behind"
echo "Passed: the window, the servers, upgrading and removing; $(wc -l <"$folder/before.txt") files of the user's were kept"
