#!/usr/bin/env bash
# The CUDA tests, then pre-training, fine-tuning and prediction beside their floors. It downloads
# nothing, and its time limits add up to under 10 minutes. Without a GPU it runs at a tiny size.
# Usage: benchmarks/gpu.sh OUT_FOLDER [WHEEL_FOLDER]
# On a host without a package index, WHEEL_FOLDER holds the wheels that it lacks.
set -uo pipefail
out="$(realpath -m "${1:?usage: $0 OUT_FOLDER [WHEEL_FOLDER]}")"
python="${PYTHON:-python}"
scratch="$(mktemp -d)"
trap 'rm -rf "$scratch"' EXIT
if [ $# -ge 2 ]; then
    "$python" -m pip install --quiet --no-index --no-deps --target "$scratch/lib" "$2"/*.whl || exit 2
fi
cd "$(dirname "$0")/.." || exit 2
export PYTHONPATH="$PWD:$scratch/lib" HF_HUB_OFFLINE=1

if "$python" -c "import sys, torch; sys.exit(not torch.cuda.is_available())"; then
    pretraining=(--batch 32 --rounds 2 --steps 20)
    finetuning=(--preset gpu --batch 8 --iters 60)
    scans=200
else
    pretraining=(--batch 2 --rounds 1 --depth 18)
    finetuning=(--preset cpu --iters 12)
    scans=4
fi

mkdir -p "$out"
status=0
# Usage: record NAME SECONDS ARGUMENTS_OF_PYTHON
record() { timeout "$2" "$python" "${@:3}" 2>&1 | tee "$out/$1.txt" || status=1; }
record doctor 20 -m mmselfdoc doctor
record tests 70 -m pytest -q tests/engine/test_cuda.py
record pretraining 80 benchmarks/pretrain_step.py "${pretraining[@]}" --rows plain loader
record finetuning 110 benchmarks/finetune_speed.py "${finetuning[@]}" --random-weights \
    --out "$scratch/tuned"
record pages 20 -c "from mmselfdoc.synthetic import write_pages as w; w('$scratch/scans', range($scans))"
record prediction 110 benchmarks/predict_speed.py "$scratch/tuned/ours/detector.pth" "$scratch/scans" \
    --parts scans --scan-pages "$scans" --sides DetInferencer command
if [ "$scans" -gt 4 ] || [ -n "${COMPILE:-}" ]; then
    record compiled 170 benchmarks/pretrain_step.py "${pretraining[@]}" --rows loader --compile
fi
exit $status
