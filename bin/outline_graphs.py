"""Write the outlines of en-fast's ONNX graphs. Run this when its archive, or the code of a head, changes.

python bin/outline_graphs.py
"""

import synie
from synie.archives.location import archive_digest, find_archive
from synie.runtimes.export import traced_outlines
from synie.runtimes.outlines import OUTLINES, outline_path

digest, model = (
    archive_digest(find_archive("en-fast")),
    synie.load("en-fast", quantize=False, device="cpu").model,
)
outlines = traced_outlines(model)
OUTLINES.mkdir(exist_ok=True)
for path in OUTLINES.iterdir():
    path.unlink()
for name, outline in outlines.items():
    outline_path(digest, name).write_bytes(outline)
