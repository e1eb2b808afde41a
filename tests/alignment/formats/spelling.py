"""Write rows in each format, and spell an alignment out again."""

import json

from smrf_pymol.alignment.alphabet import LETTERS, decode


def spell(alignment):
    """Return each row as a3m writes it."""
    rows = []
    inserted = alignment.insertions
    for row, codes in enumerate(alignment.codes):
        letters = list(decode(codes))
        for entry in reversed(range(*inserted.offsets[row : row + 2])):
            letter = LETTERS[inserted.codes[entry]].lower()
            letters.insert(inserted.columns[entry], letter)
        rows.append("".join(letters))
    return rows


def _wrap(row, width):
    return [row[start : start + width] for start in range(0, len(row), width)]


def _blocks(names, rows, width, below="", later=None):
    blocks = zip(*(_wrap(row, width) for row in rows), strict=True)
    return "\n".join(
        "".join(
            f"{name if later is None or not index else later:<14} {piece}\n"
            for name, piece in zip(names, block, strict=True)
        )
        + below
        for index, block in enumerate(blocks)
    )


def _wrapped(names, rows, width, layout):
    return "".join(
        layout.format(name=name, row="\n".join(_wrap(row, width)))
        for name, row in zip(names, rows, strict=True)
    )


def fasta(names, rows, width):
    return _wrapped(names, rows, width, ">{name}\n{row}\n")


def pir(names, rows, width):
    return _wrapped(names, rows, width, ">P1;{name}\nA PROTEIN\n{row}*\n")


def cma(names, rows, width):
    records = _wrapped(names, rows, width, "$1=9(9):\n>{name}\n{{(){row}()}}*\n\n")
    return f"[0_(1)=set({len(rows)}){{go=19,gx=2}}:\n(9)*********\n\n{records}_0].\n"


def alphafold(names, rows, width):
    protein = {"id": "A", "unpairedMsa": fasta(names, rows, width), "pairedMsa": ""}
    return json.dumps({"sequences": [{"protein": protein}]}, indent=1) + "\n"


def boltz(names, rows, width):
    return "key,sequence\n" + "".join(f"-1,{row}\n" for row in rows)


def psicov(names, rows, width):
    return "".join(f"{row}\n" for row in rows)


def selex(names, rows, width):
    return _blocks(names, rows, width)


def stockholm(names, rows, width):
    return "# STOCKHOLM 1.0\n\n" + _blocks(names, rows, width, "#=GC RF x\n") + "//\n"


def clustal(names, rows, width):
    return "CLUSTAL W (1.83)\n\n" + _blocks(names, rows, width, " " * 15 + "*: .\n")


def msf(names, rows, width):
    length = len(rows[0])
    return (
        f"PileUp\n\n MSF: {length} Type: P Check: 0 ..\n\n"
        + "".join(f" Name: {name} Len: {length} Check: 0\n" for name in names)
        + "\n//\n\n"
        + _blocks(names, [row.replace("-", ".") for row in rows], width)
    )


def phylip_interleaved(names, rows, width):
    return f" {len(rows)} {len(rows[0])}\n" + _blocks(names, rows, width, later="")


def phylip_sequential(names, rows, width):
    heading = f" {len(rows)} {len(rows[0])}\n"
    return heading + _wrapped(names, rows, width, "{name:<10}{row}\n")


def _nexus(rows, option, matrix):
    return (
        f"#NEXUS\nBEGIN DATA;\nDIMENSIONS NTAX={len(rows)} NCHAR={len(rows[0])};\n"
        f"FORMAT DATATYPE=PROTEIN GAP=- {option};\nMATRIX\n{matrix};\nEND;\n"
    )


def nexus_interleaved(names, rows, width):
    return _nexus(rows, "INTERLEAVE", _blocks(names, rows, width))


def nexus_sequential(names, rows, width):
    return _nexus(rows, "", _wrapped(names, rows, width, "'{name}' {row}\n"))


#: Each writer, with the name of the format that it writes.
WRITERS = {
    fasta: "fasta",
    pir: "pir",
    cma: "cma",
    alphafold: "af3-json",
    boltz: "boltz-csv",
    psicov: "psicov",
    selex: "selex",
    stockholm: "stockholm",
    clustal: "clustal",
    msf: "msf",
    phylip_interleaved: "phylip",
    phylip_sequential: "phylip",
    nexus_interleaved: "nexus",
    nexus_sequential: "nexus",
}
