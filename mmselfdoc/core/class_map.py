"""What the class map's torch module and its ONNX graph must agree on."""

CONTEXT_LEVEL = 2  # The pyramid's level that is added to the finest one.
SURROUND = 0.25  # How far a box's surroundings reach on each side, as a share of its size.
