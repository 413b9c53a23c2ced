"""The parts of the toolchain; see conure/component.py."""
