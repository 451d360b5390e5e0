"""Exports a flow as a script on real Polars. `script.py` is the way in.

No step is written twice: a script is printed from the calls that each step made, and from the plans that those calls
built. The modules here say how each operation of the engine is written in Polars, where the two differ in name or meaning.
"""
