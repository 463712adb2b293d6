/* The functions of spans.py, which says what each one does. */

KERNEL(find_spans) {
    unsigned long long key;
    Py_ssize_t most, further;
    PARSE("OKnOOn", &given[0], &key, &most, &given[1], &given[2], &further);
    INPUT(Keys, keys, given[0], 1);
    INPUT(Places, starts, given[1], 1);
    INPUT(Places, ends, given[2], 1);
    LIST(spans);
    for (npy_intp i = 0; i < keys.size; i++) {
        if (keys.at[i] != key) continue;
        if (PyList_GET_SIZE(spans) >= most) break;
        CHECK_INDEX(i, starts.size);
        CHECK_INDEX(i + further, ends.size);
        APPEND_SPAN(spans, Tuple, starts.at[i], ends.at[i + further]);
    }
    return finish(&scope, Py_NewRef(spans));
}

KERNEL(map_spans) {
    PARSE("O!OO", &PyList_Type, &given[0], &given[1], &given[2]);
    INPUT(Ints, starts, given[1], 1);
    INPUT(Ints, ends, given[2], 1);
    LIST(mapped);
    for (npy_intp i = 0; i < PyList_GET_SIZE(given[0]); i++) {
        READ_SPAN(given[0], i, start, end);
        CHECK_INDEX(start, starts.size);
        CHECK_INDEX(end - 1, ends.size);
        APPEND_SPAN(mapped, List, starts.at[start], ends.at[end - 1]);
    }
    return finish(&scope, Py_NewRef(mapped));
}

static npy_intp begun_by(Places starts, npy_intp place) {
    npy_intp low = 0;
    for (npy_intp size = starts.size; size; size /= 2) low += (starts.at[low + size / 2] <= place) * (size - size / 2);
    return low;
}

KERNEL(claim_tokens) {
    PARSE("O!OOO", &PyList_Type, &given[0], &given[1], &given[2], &given[3]);
    INPUT(Codes, codes, given[1], 1);
    INPUT(Places, starts, given[2], 1);
    INPUT(Bytes, is_claimed, given[3], 1);
    if (is_claimed.object != given[3] || !PyArray_ISWRITEABLE((PyArrayObject *)given[3]))
        FAIL(PyExc_ValueError, "the flags cannot be changed in place");
    npy_intp count = PyList_GET_SIZE(given[0]), seen[2] = {0};
    OUTPUT(Places, tokens, 2 * count);
    for (npy_intp i = 0; i < count; i++) {
        READ_SPAN(given[0], i, start, end);
        CHECK_INDEX(start, codes.size);
        tokens.at[2 * i] = begun_by(starts, start) + (codes.at[start] == ' ');
        tokens.at[2 * i + 1] = begun_by(starts, end - 1);
    }
    for (npy_intp i = 0; i < tokens.size; i++) {
        CHECK_INDEX(tokens.at[i], is_claimed.size);
        int is_first = 1;
        for (npy_intp earlier = i % 2; earlier < i; earlier += 2) is_first &= tokens.at[earlier] != tokens.at[i];
        seen[i % 2] += is_first & is_claimed.at[tokens.at[i]];
    }
    int is_new = 2 * Py_MAX(seen[0], seen[1]) <= count;
    for (npy_intp i = 0; is_new && i < tokens.size; i++) is_claimed.at[tokens.at[i]] = 1;
    return finish(&scope, PyBool_FromLong(is_new));
}
