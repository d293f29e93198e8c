"""A small English-German sample for the demo. All of it is made up, and its gold is model-labelled."""

from pathlib import Path

FOLDER = Path(__file__).parent
