"""Traces a line back to the step that wrote it."""
