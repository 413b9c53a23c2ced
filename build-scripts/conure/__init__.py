"""The build system. docs/development.md explains how it works."""
