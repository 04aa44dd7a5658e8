"""Predicting from a folder of ONNX graphs. docs/archives.md describes its files."""

import json
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import safetensors.numpy

from synie.data.sentence import Sentence
from synie.decoding.decoder import Decoder, Scores
from synie.decoding.frames import RoleDecoder
from synie.decoding.graphs import GraphDecoder
from synie.decoding.senses import SenseDecoder
from synie.decoding.trees import TreeDecoder
from synie.decoding.words import EntityDecoder, LemmaDecoder, PosDecoder
from synie.encoding.arrays import padded, real_positions
from synie.encoding.layered import LayeredInstance, LayeredTask
from synie.encoding.tokenizer import PieceTokenizer
from synie.encoding.vocabulary import Names, Vocabulary
from synie.encoding.windows import plan_windows
from synie.inference.batching import batches, usable_threads
from synie.inference.calibration import Calibration
from synie.inference.predictor import Predictor
from synie.sessions import open_session, with_only

SETTINGS, TOKENIZER, CONSTANTS = "settings.json", "tokenizer.json", "constants.safetensors"

_DECODERS: dict[str, type[Decoder]] = {
    "pos": PosDecoder,
    "lemmas": LemmaDecoder,
    "entities": EntityDecoder,
    "tree": TreeDecoder,
    "graph": GraphDecoder,
    "roles": RoleDecoder,
    "senses": SenseDecoder,
}


class OnnxTask(LayeredTask):
    def __init__(self, tokenizer: PieceTokenizer, decoders: dict[str, Decoder], main: str) -> None:
        labels = {name: Names(decoder.labels) for name, decoder in decoders.items()}
        super().__init__(tokenizer, Vocabulary(frozen=True, heads=labels))
        self.heads, self.main, self.layer = decoders, main, decoders[main].layer.name


class OnnxPredictor(Predictor):
    """Each thread takes whole batches, so one decodes in Python while the others are in ONNX Runtime."""

    def __init__(self, folder: Path) -> None:
        settings = json.loads((folder / SETTINGS).read_bytes())
        tokenizer = PieceTokenizer((folder / TOKENIZER).read_text("utf-8"), settings["unknown_piece_id"])
        decoders = {name: _DECODERS[name](**fields) for name, fields in settings["heads"].items()}
        self._task = OnnxTask(tokenizer, decoders, settings["main"])
        super().__init__(self._task, None)  # type: ignore[arg-type]
        self.calibration = settings["calibration"] and Calibration(**settings["calibration"])
        self.has_base, self._max_pieces = settings["has_base"], settings["max_pieces"]
        self._constants = safetensors.numpy.load_file(folder / CONSTANTS)
        graphs = ["heads", *decoders.keys() & {"roles"}]
        # The heads' tensors vary so much in size that a pool of them would keep growing.
        self._sessions = {name: open_session(folder / f"{name}.onnx", pooled=False) for name in graphs}
        self._sessions["encoder"] = open_session(folder / "encoder.onnx")
        self._heads_graph, self._left_out = (folder / "heads.onnx").read_bytes(), self._task.skipped
        self._outputs = [place.name for place in self._sessions["heads"].get_outputs()]

    def _run(self, instances: Sequence[Any], batch_size: int) -> list[Any]:
        if (skipped := self._task.skipped) != self._left_out:
            wanted = [name for name in self._outputs if name.partition(".")[0] not in skipped]
            self._sessions["heads"] = open_session(with_only(self._heads_graph, wanted), pooled=False)
            self._left_out = skipped
        # The longest go first, so that the threads finish together.
        numbers = list(batches(list(map(len, instances)), batch_size, on_cpu=True))[::-1]
        outputs: list[Any] = [None] * len(instances)
        with ThreadPoolExecutor(usable_threads()) as threads:
            found = threads.map(self._decode, ([instances[row] for row in rows] for rows in numbers))
            for rows, records in zip(numbers, found, strict=True):
                for row, record in zip(rows, records, strict=True):
                    outputs[row] = record
        return outputs

    def _decode(self, instances: list[LayeredInstance]) -> list[Sentence]:
        self._before_batch()
        rows, records = [one.pieces for one in instances], [one.record for one in instances]
        owners, mask = (
            padded([row.owners for row in rows], -1),
            real_positions([len(row.firsts) for row in rows]),
        )
        arrays = (
            self._call("heads", self.piece_states([row.ids for row in rows]), owners, mask) | self._constants
        )
        for name, decoder in self._task.heads.items():
            if name not in self._task.skipped:
                own = {
                    key.partition(".")[2]: one for key, one in arrays.items() if key.startswith(f"{name}.")
                }
                records = decoder.label(Scores(own, mask, partial(self._ask, name)), records)
        return records

    def piece_states(self, rows: Sequence[np.ndarray]) -> np.ndarray:
        """(batch, pieces, width), for each row's piece ids."""
        ids, lengths = padded(rows), list(map(len, rows))
        if ids.shape[1] <= self._max_pieces:
            return self._ask("encoder", ids, real_positions(lengths).astype(np.int32))
        mask, cuts, stitches = plan_windows(lengths, ids.shape[1], self._max_pieces)
        windows = self._ask("encoder", ids.ravel()[cuts], mask.astype(np.int32))
        return windows.reshape(cuts.size, -1)[stitches]

    def _ask(self, graph: str, *inputs: np.ndarray) -> np.ndarray:
        [output] = self._call(graph, *inputs).values()
        return output

    def _call(self, graph: str, *inputs: np.ndarray) -> dict[str, np.ndarray]:
        session = self._sessions[graph]
        # A graph whose heads have no use for the last input, the mask, does not take it.
        given = {place.name: value for place, value in zip(session.get_inputs(), inputs, strict=False)}
        return dict(
            zip((place.name for place in session.get_outputs()), session.run(None, given), strict=True)
        )
