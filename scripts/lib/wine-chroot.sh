# Runs Windows Node with this script's arguments. wine.ts sets the variables, and starts it in new mount and pid namespaces.
set -euo pipefail
[ $$ = 1 ] || { echo 'wine-chroot.sh must run in its own namespaces. Use npm run test:windows.' >&2; exit 1; }
root=$CHROOT_DIRECTORY

# Two Wine servers must not share one prefix.
exec 9>"$root/.lock"
flock --nonblock 9 || { echo 'Waiting for another run under Wine...'; flock 9; }

mount_read_only() {
  if [ -d "$1" ]; then mkdir -p "$root$2"; else touch "$root$2"; fi
  mount --bind -o ro "$1" "$root$2"
}

mount --rbind /dev "$root/dev"
mount -t proc proc "$root/proc"
for directory in /tmp /project; do mkdir -p "$root$directory" && mount -t tmpfs tmpfs "$root$directory"; done
# Each entry is mounted separately, which resolves a node_modules that is a symbolic link.
for entry in "$PROJECT_DIRECTORY"/*; do mount_read_only "$entry" "/project/${entry##*/}"; done
# Vite and Vitest write their caches here.
for cache in node_modules/.vite node_modules/.vitest-cache; do
  mkdir -p "$PROJECT_DIRECTORY/$cache" && mount -t tmpfs tmpfs "$root/project/$cache"
done
mount_read_only "$PROGRAMS_DIRECTORY" /programs
# Node finds these in the parent directory of /project, so the project's node_modules is not modified.
while read -r package; do mount_read_only "$package" "/node_modules/${package##*/node_modules/}"; done <<<"$PACKAGE_DIRECTORIES"

exec chroot "$root" env -i -C /project HOME=/root PATH=/usr/bin LANG=C.UTF-8 XDG_RUNTIME_DIR=/tmp NO_COLOR=1 \
  WINEDEBUG=-all WINEDLLOVERRIDES=winedbg.exe= 'WINEPATH=Z:\programs;Z:\programs\powershell' bash -c '
  # Disabling mscoree suppresses the Mono installer. PowerShell needs it enabled afterwards.
  [ -e ~/.wine/system.reg ] || { WINEDLLOVERRIDES=mscoree,mshtml= wineboot --init >/dev/null 2>&1; wineserver --wait; }
  rm -rf ~/.wine/drive_c/users/root/AppData/Local/Temp/dsa-*
  # Node cannot open a Unix pipe as a standard stream, so it writes to a file.
  : >/tmp/output
  wine /programs/node.exe "$@" >>/tmp/output 2>&1 &
  tail --follow --lines=+1 --pid=$! /tmp/output
  wait $!' bash "$@"
