# Sourced by the other scripts. `prepare_environment [EXTRA]` makes .venv and installs the tested versions
# into it, unless it already has them. Without EXTRA, it installs those that the commands use.

prepare_environment() {
    stamp="$root/.venv/installed-${1:-base}"
    wanted=$(echo "$root" | cat - "$root/setup.cfg" "$root/constraints.txt" | cksum)
    is_installed || install_once "$@" 9>>"$root/.venv.lock"
}

is_installed() {
    [ -x "$root/.venv/bin/python" ] && [ "$(cat "$stamp" 2>/dev/null)" = "$wanted" ]
}

# The commands of a pipe start together. A lock on descriptor 9 lets one install while the others wait.
# On NFS, an exclusive lock needs a file that is open for writing.
install_once() {
    python=$(find_python)
    "$python" -c 'import fcntl; fcntl.flock(9, fcntl.LOCK_EX)'
    if is_installed; then
        return
    fi
    if [ ! -x "$root/.venv/bin/python" ] || [ ! -x "$root/.venv/bin/pip" ]; then
        "$python" -m venv --clear "$root/.venv" >&2
    fi
    echo "Installing into $root/.venv. The first time, this takes a few minutes." >&2
    "$root/.venv/bin/python" -m pip install --quiet --disable-pip-version-check \
        --constraint "$root/constraints.txt" --editable "$root[${1:-documents,tables,serve}]" </dev/null >&2
    echo "$wanted" >"$stamp"
    echo "$wanted" >"$root/.venv/installed-base"
}

find_python() {
    for candidate in ${PYTHON:-python3.11 python3 python}; do
        if "$candidate" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null; then
            echo "$candidate"
            return
        fi
    done
    echo "synie needs Python 3.11 or newer; install it, or name it in the PYTHON variable" >&2
    exit 2
}
