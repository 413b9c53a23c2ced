# The commands start as shell scripts and read this, because a minimal Debian
# has no Python.
if ! command -v python3 >/dev/null; then
  sudo=
  [ "$(id -u)" = 0 ] || sudo=sudo
  apt="$sudo env DEBIAN_FRONTEND=noninteractive apt-get -qq"
  $apt update && $apt install --no-install-recommends python3 || {
    echo "error: install Python 3.11 or later; as root: apt-get install python3" >&2
    exit 1
  }
fi
exec python3 "$0" "$@"
