"""The library's functions: each loads the definitions, asks a system, and returns a frozen answer."""
