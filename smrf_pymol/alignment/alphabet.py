"""The integer codes of residues."""

import string

import numpy as np
from numpy.typing import NDArray

type Codes = NDArray[np.uint8]

AMINO_ACIDS = "ARNDCQEGHILKMFPSTWYV"
GAP = 20
#: The states of the models: the amino acids and the gap.
STATES = 21
#: A residue of unknown type. It takes up a position, but the models read it as a gap.
UNKNOWN = 21
#: A character that no alignment holds.
INVALID = 255
#: The letter of each code.
LETTERS = AMINO_ACIDS + "-X"


def _code_table() -> bytes:
    codes = dict.fromkeys(string.ascii_uppercase + "*?", UNKNOWN)
    codes.update(dict.fromkeys("-.~", GAP))
    codes.update({letter: code for code, letter in enumerate(AMINO_ACIDS)})
    codes["U"] = codes["C"]
    codes.update({letter.lower(): code for letter, code in codes.items()})
    return bytes(codes.get(chr(byte), INVALID) for byte in range(256))


#: A table for `bytes.translate`, from letters of either case to codes.
CODE_TABLE = _code_table()


def encode(letters: str) -> Codes:
    """Return the code of each letter of a sequence."""
    return np.frombuffer(
        letters.encode("ascii", "replace").translate(CODE_TABLE), np.uint8
    )


def decode(codes: Codes) -> str:
    """Return the upper-case letters of a row of codes."""
    return np.frombuffer(LETTERS.encode(), np.uint8)[codes].tobytes().decode()
