"""The parts of build-scripts/bench."""
