"""Writes train/: four ranks of data-parallel training, of which rank 3 is slow to load its batch."""

import gzip
import sys
from pathlib import Path

DATA = Path(__file__).resolve().parents[1]
sys.path.insert(0, str(DATA.parent / "cli"))

import kineto  # noqa: E402

(DATA / "train").mkdir(exist_ok=True)
for rank in kineto.train(4, 6, loading={3: 1500}):
    packed = gzip.compress(rank.text().encode(), mtime=0)
    (DATA / "train" / f"rank{rank.rank}.json.gz").write_bytes(packed)
