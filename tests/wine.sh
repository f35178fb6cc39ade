#!/usr/bin/env bash
# Set up, play, collect and bundle with a Windows Python and the Windows engine, under Wine. `make wine` runs this.
# It needs micromamba, uv, and Debian's wine, wine64, xvfb and xauth. What it downloads stays in $WORK for next time.
set -euo pipefail
[ -n "${DISPLAY:-}" ] || exec xvfb-run -a "$0"
root=$(cd "$(dirname "$0")/.." && pwd)
work=${WORK:-${XDG_CACHE_HOME:-$HOME/.cache}/stk-hockey/wine}
python=$root/.venv/bin/python
packages=$work/python/Lib/site-packages

if [ ! -d "$work/python" ]; then
  micromamba create -y -q -p "$work/python" --platform win-64 -c conda-forge python=3.10
  rm -rf "$work/python/lib" # Wine would take this for Lib
fi
# uv, because pip would follow torch's conditions for Linux here, and ask for CUDA's libraries.
uv pip install --quiet --python "$python" --python-platform windows --python-version 3.10 --target "$packages" \
  --requirements "$root/setup.cfg"
"$python" -m pip download --quiet --platform win_amd64 --python-version 3.10 --only-binary=:all: --no-deps \
  --dest "$work/wheels" PySuperTuxKart==1.1.2
data=$("$python" -c "import pystk_data; print(pystk_data.data_dir)")

# Each run sets up from nothing, and takes the engine's wheel from the folder above.
rm -rf "$work/run" "$packages"/stk_hockey_* "$work"/prefix/drive_c/users/*/AppData/Local/stk-hockey
mkdir "$work/run"
cd "$work/run"
export WINEPREFIX=$work/prefix WINEDEBUG=-all PYTHONPATH=Z:$root PIP_NO_INDEX=1 PIP_FIND_LINKS=Z:$work/wheels
export WINEDLLOVERRIDES="ucrtbase=n,b;winedbg.exe=d" # NumPy needs the real C library, and a crash must not wait
export KMP_AFFINITY=disabled # torch would ask about the cores with a call that Wine lacks
unset PIP_CERT

on_windows() {
  echo "== python -m $*"
  # A pipe, because Python under Wine cannot start with a file for its output.
  wine "$work/python/python.exe" -m "$@" 2>&1 </dev/null | tee last.log
  if grep -q -e forfeits -e Traceback last.log; then exit 1; fi
}

on_windows tournament.setup --assets "Z:$data"
on_windows tournament.runner state_agent AI -f 300 -s match.pkl
on_windows tournament.setup.agreement match.pkl
on_windows tournament.runner our_agent AI -f 60 --graphics lit
on_windows tournament.collect zamboni -n 80 -o frames --graphics fast -j 1
on_windows vision.train frames -o detector --epochs 1
on_windows tournament.grade state_agent --opponents AI --quick -j 1
on_windows tournament.new state_agent
on_windows tournament.check state_agent
on_windows tournament.bundle state_agent -o state_agent.zip
echo "Everything ran under Wine."
