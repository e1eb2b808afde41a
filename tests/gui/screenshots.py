"""Make the pictures of docs/window.md. Needs Xvfb.

python tests/gui/screenshots.py [FOLDER]
"""

import io
import shutil
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from driving import (
    TESTS,
    click,
    click_node,
    click_row,
    in_pymol,
    main_window,
    open_window,
    pause,
    point_of,
    run_example,
    wait_for,
)


def darken():
    from pymol.Qt import QtGui, QtWidgets

    colours = QtGui.QPalette(QtGui.QColor(0x3A3A3C), QtGui.QColor(0x2C2C2E))
    role = QtGui.QPalette.ColorRole
    for name, value in {
        role.Base: 0x1C1C1E,
        role.AlternateBase: 0x262628,
        role.Highlight: 0x2F6FC4,
        role.PlaceholderText: 0x909090,
    }.items():
        colours.setColor(name, QtGui.QColor(value))
    QtWidgets.QApplication.setPalette(colours)
    # Under a style sheet, widgets keep their colours until it is set again.
    main_window().setStyleSheet(main_window().styleSheet())


def take(folder):
    from PIL import Image
    from pymol import cmd
    from pymol.Qt import QtCore, QtWidgets

    from smrf_pymol.alignment.alphabet import AMINO_ACIDS
    from smrf_pymol.plugin.commands import EXAMPLE_ALIGNMENT

    def save(name, whole=False):
        pause(1)
        screen = QtWidgets.QApplication.primaryScreen()
        buffer = QtCore.QBuffer()
        (screen.grabWindow(0) if whole else window.grab()).save(buffer, "PNG")
        image = Image.open(io.BytesIO(bytes(buffer.data()))).convert("RGB")
        if whole:
            image = image.crop((0, 0, image.width, window.height()))
        compact = image.quantize(256, Image.Quantize.MAXCOVERAGE, kmeans=1, dither=0)
        compact.save(Path(folder, f"window_{name}.png"), optimize=True)

    pause(1)
    window = open_window()
    run_example(window)
    page = window.open_page("Run")
    page.take(Path(shutil.copy(EXAMPLE_ALIGNMENT, ".")).name)
    wait_for(lambda: "identical" in page.match.text())
    click(page.advanced)
    save("run")

    window.open_page("Residues")
    cmd.select("sele", "chain E and resi 195")
    save("residues", whole=True)
    cmd.delete("sele")

    page = window.open_page("Pairs")
    page.slider.setValue(20)
    pause(0.1)
    click_row(page.table, 1)
    save("pairs", whole=True)

    page = window.open_page("Mutations")
    cmd.select("sele", "chain E and resi 189")
    pause(0.3)
    cmd.delete("sele")
    click(page.map, point_of(page.map, (page.map.marked[0], AMINO_ACIDS.index("S"))))
    save("mutations")
    window.open_page("Save")
    save("save")

    darken()
    page = window.open_page("Hierarchy")
    click_node(page, 1)
    save("hierarchy", whole=True)


if __name__ == "__main__":
    target = Path(sys.argv[1] if sys.argv[1:] else TESTS.parent / "docs" / "images")
    done = in_pymol(__file__, "take", target.resolve())
    sys.exit(done.returncode and done.stdout)
