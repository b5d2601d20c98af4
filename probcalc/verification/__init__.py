"""Test another program's log against the exact odds, and name its fault.

`records` reads a file, `headers` names its columns, `tally` counts its rows and `reading` says what they
mean. `models` gives what to expect, `statistics` compares the two, and `diagnosis` ranks the suspects.
"""
