"""Files that could pass for something else, and would then be misread."""

from smrf_pymol.alignment.alphabet import decode


def rows(alignment):
    return [decode(row) for row in alignment.codes]


def test_dots_that_stand_for_the_first_row_are_not_gaps(read):
    alignment = read(">a\nMKVLW\n>b\n.R..-\n>c\n..I..\n>d\nMKVLW\n")
    assert rows(alignment) == ["MKVLW", "MRVL-", "MKILW", "MKVLW"]
    assert rows(read(">a\nMKVLW\n>b\nMR..W\n")) == ["MKVLW", "MR--W"]


def test_megas_own_format_is_refused(refusal):
    text = "#MEGA\n!Format Identical=.;\n#a\nMKVLW\n#b\n.R...\n"
    assert "export it from MEGA as FASTA" in refusal(text)


def test_a_second_colabfold_header_starts_another_alignment(read_all):
    text = "#5\t1\n>101\nMKVLW\n>b\nMRVLW\n#5\t1\n>101\nDEHHC\n>c\nDEHYC\n"
    assert list(map(rows, read_all(text))) == [["MKVLW", "MRVLW"], ["DEHHC", "DEHYC"]]


def test_names_that_repeat_within_a_block_are_separate_rows(read):
    names = ["human", "mouse", "rat", "human", "mouse", "rat", "fly"]
    lines = [
        f"{name} MKV{last}W\n" for name, last in zip(names, "LIVMFAC", strict=True)
    ]
    assert read("CLUSTAL W\n\n" + "".join(lines)).codes.shape == (7, 5)


def test_blocks_without_a_blank_line_between_them_are_reported(read):
    alignment = read("# STOCKHOLM 1.0\na MKV\nb MRV\na LWE\nb LWD\n//\n")
    assert rows(alignment) == ["MKVLWE", "MRVLWD"]
    assert "The names start over at line 4" in alignment.notes[0]


def test_clustal_masks_annotation_and_groups_of_ten_are_not_rows(read):
    text = (
        "CLUSTAL X\n\n!SS_a aAAAAAAAAA bBB\nConservation: 9 5\n"
        "a MKVLWEDHHC GGS 13\nb MRVLWEDHHC G-S 12\nConsensus_ss: hhh ee\n"
    )
    assert rows(read(text)) == ["MKVLWEDHHCGGS", "MRVLWEDHHCG-S"]


def test_pir_without_descriptions_does_not_lose_its_first_lines(refusal):
    record = f">P1;a\n{'MKVLW' * 12}\nEDH*\n"
    assert "residues where its description belongs" in refusal(record * 2)
