"""One question asked for every combination of some values. A table is a saved sweep."""
