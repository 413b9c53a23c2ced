"""The parts of build-scripts/fuzz."""
