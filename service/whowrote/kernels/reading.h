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

KERNEL(count_oddities) {
    enum { ALWAYS = 1, WHEN_TIGHT };
    static const uint8_t syntax_of[128] = {
        ['='] = ALWAYS, ['{'] = ALWAYS, ['}'] = ALWAYS, ['['] = ALWAYS, [']'] = ALWAYS, ['_'] = ALWAYS, ['\\'] = ALWAYS,
        ['`'] = ALWAYS, ['('] = WHEN_TIGHT, ['<'] = WHEN_TIGHT, ['>'] = WHEN_TIGHT, ['/'] = WHEN_TIGHT,
    };
    PARSE("OOOO", &given[0], &given[1], &given[2], &given[3]);
    INPUT(Codes, codes, given[0], 1);
    INPUT(Bytes, kinds, given[1], 1);
    INPUT(Places, starts, given[2], 1);
    INPUT(Places, ends, given[3], 1);
    if (kinds.size != codes.size || ends.size != starts.size) FAIL(PyExc_ValueError, "the arrays do not match");
    Py_ssize_t syntax = 0, numbers = 0;
    for (npy_intp i = 0; i < starts.size; i++) {
        CHECK_INDEX(starts.at[i], codes.size);
        numbers += kinds.at[starts.at[i]] == DIGIT;
    }
    for (npy_intp i = 1; i + 1 < starts.size; i++) {
        npy_intp before = starts.at[i - 1], after = starts.at[i + 1];
        uint32_t own = codes.at[starts.at[i]];
        if (own >= sizeof syntax_of || !syntax_of[own] || own == codes.at[before]) continue;
        int is_tight = ends.at[i - 1] == starts.at[i] && ends.at[i] == after && own != codes.at[after];
        syntax += syntax_of[own] == ALWAYS || (is_tight && (kinds.at[before] >= UNSPACED || kinds.at[after] >= UNSPACED));
    }
    return finish(&scope, Py_BuildValue("nn", syntax, numbers));
}
