"""Pretrained encoders: which ones there are, where they are kept, and how they get there."""

import os

# Unless this is set before onnxruntime is imported, it reports its use to its makers over the network.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
