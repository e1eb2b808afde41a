# Description: Shows which residues of a protein matter, and why
"""What PyMOL's window runs when it starts.

pip also installs this file into ``pmg_tk.startup``, so its imports are absolute.
"""


def __init_plugin__(app: object = None) -> None:
    """Add the commands, and the menu item if there is a window."""
    from pymol import plugins

    from smrf_pymol.gui.command import open_from_menu
    from smrf_pymol.plugin.registration import register

    register()
    if plugins.HAVE_QT:
        plugins.addmenuitemqt("SMRF", open_from_menu)
