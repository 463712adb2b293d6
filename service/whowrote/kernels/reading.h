/* The functions of reading.py, which says what each one does. */

enum { BLANK, SIGN, UNSPACED, LETTER, DIGIT };

KERNEL(single_spaces) {
    PARSE("O", &given[0]);
    INPUT(Codes, codes, given[0], 1);
    OUTPUT(Bytes, keep, codes.size);
    if (codes.size) keep.at[0] = codes.at[0] != ' ';
    for (npy_intp i = 1; i < codes.size; i++) keep.at[i] = (codes.at[i] != ' ') | (codes.at[i - 1] != ' ');
    for (npy_intp i = codes.size - 1; i >= 0 && codes.at[i] == ' '; i--) keep.at[i] = 0;
    return finish(&scope, as_flags(keep.object));
}

KERNEL(unwrapped) {
    PARSE("O", &given[0]);
    INPUT(Codes, codes, given[0], 1);
    OUTPUT(Bytes, keep, codes.size);
    memset(keep.at, 1, codes.size);
    for (npy_intp i = 1; i + 1 < codes.size; i++) {
        if (codes.at[i] != '-') continue;
        if (codes.at[i - 1] != ' ' && codes.at[i + 1] == ' ') keep.at[i + 1] = 0;
        if (codes.at[i - 1] == ' ' && codes.at[i + 1] == '-') keep.at[i - 1] = 0;
    }
    return finish(&scope, as_flags(keep.object));
}

KERNEL(token_edges) {
    PARSE("OO", &given[0], &given[1]);
    INPUT(Codes, codes, given[0], 1);
    INPUT(Bytes, table, given[1], 1);
    OUTPUT(Bytes, kinds, codes.size);
    OUTPUT(Places, starts, codes.size + 1);
    OUTPUT(Places, ends, codes.size + 1);
    for (npy_intp i = 0; i < codes.size; i++) {
        CHECK_INDEX(codes.at[i], table.size);
        kinds.at[i] = table.at[codes.at[i]];
    }
    npy_intp started = 0, ended = 0;
    int was_in_word = 0, was_visible = 0;
    for (npy_intp i = 0; i < codes.size; i++) {
        int in_word = kinds.at[i] >= LETTER, is_visible = kinds.at[i] != BLANK;
        if ((codes.at[i] == '\'' || codes.at[i] == 0x2019) && i && i + 1 < codes.size)
            in_word |= kinds.at[i - 1] >= LETTER && kinds.at[i + 1] >= LETTER;
        int is_break = !(in_word & was_in_word);
        starts.at[started] = ends.at[ended] = i;
        started += is_break & is_visible;
        ended += is_break & was_visible;
        was_in_word = in_word, was_visible = is_visible;
    }
    ends.at[ended] = codes.size;
    return finish(&scope, Py_BuildValue("ONN", kinds.object, cut(starts.object, started), cut(ends.object, started)));
}
