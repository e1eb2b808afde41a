"""Lists the packages. Everything else is in pyproject.toml."""

from setuptools import find_packages, setup

# PyMOL's window loads every package in pmg_tk.startup, so a second copy of the
# start-up module goes there. pmg_tk itself belongs to PyMOL and is not shipped.
AUTOLOAD = "pmg_tk.startup.smrf_pymol_startup"

setup(
    packages=[*find_packages(include=["smrf_pymol*"]), AUTOLOAD],
    package_dir={AUTOLOAD: "smrf_pymol/gui/startup"},
    package_data={"smrf_pymol": ["py.typed", "data/*.*", "data/example/*"]},
    include_package_data=False,
)
