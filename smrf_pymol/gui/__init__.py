"""The window. It shows an `Analysis`, and does everything else by public commands.

Qt comes only from ``pymol.Qt``, and enums have their full names, so that Qt 5 and Qt 6
both work. `command` and `startup` load with PyMOL and import only the standard library.
"""
