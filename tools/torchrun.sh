#!/usr/bin/env bash
# Shared by dist_train.sh and dist_test.sh. Usage: torchrun.sh PROCESSES SCRIPT [ARGUMENTS]
set -euo pipefail
root="$(cd "$(dirname "$0")/.." && pwd)"

# The checkout's own environment, unless another is active or named.
if [ -z "${PYTHON:-}${VIRTUAL_ENV:-}${CONDA_PREFIX:-}" ] && [ -x "$root/.venv/bin/python" ]; then
    PYTHON="$root/.venv/bin/python"
fi

PYTHONPATH="$root${PYTHONPATH:+:$PYTHONPATH}" exec "${PYTHON:-python}" -m torch.distributed.run \
    --nnodes="${NNODES:-1}" \
    --node-rank="${NODE_RANK:-0}" \
    --master-addr="${MASTER_ADDR:-127.0.0.1}" \
    --master-port="${PORT:-29500}" \
    --nproc-per-node="$1" \
    -- "${@:2}" --launcher pytorch
