"""The two neural networks that RapidOCR's wheel brings. Its code, which downloads what it lacks, is never imported."""

import os
from importlib.metadata import distribution

import cv2
import numpy as np
from numpy.typing import NDArray

from schulcrawler.readers.ocr.pixels import Pixels


class Model:
    """One network, run on one thread."""

    def __init__(self, name: str) -> None:
        # onnxruntime sends telemetry unless this is set before it is loaded.
        os.environ["ORT_DISABLE_TELEMETRY"] = "1"
        import onnxruntime

        cv2.setNumThreads(0)
        settings = onnxruntime.SessionOptions()
        settings.intra_op_num_threads = settings.inter_op_num_threads = 1
        settings.enable_mem_pattern = False  # No two inputs have the same size.
        path = distribution("rapidocr").locate_file(f"rapidocr/models/{name}.onnx")
        self._session = onnxruntime.InferenceSession(str(path), settings, providers=["CPUExecutionProvider"])
        self.metadata: dict[str, str] = self._session.get_modelmeta().custom_metadata_map

    def run(self, pixels: Pixels) -> NDArray[np.float32]:
        # The networks take blue, green and red as three planes, from -1 to 1.
        planes = np.ascontiguousarray(pixels.transpose(2, 0, 1)[None, ::-1], dtype=np.float32) / 127.5 - 1
        output: NDArray[np.float32] = self._session.run(None, {"x": planes})[0][0]
        return output
