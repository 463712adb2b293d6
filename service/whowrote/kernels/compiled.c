/* The functions of portable.py, which says what each one does.
 *
 * Tables are far larger than the processor's cache. A loop that reads one does little else and does not branch on
 * what it finds, so that many reads are under way at once.
 */

#include "arguments.h"

#include <math.h>

#define ODD 0x9E3779B97F4A7C15u
#define MIX 29
#define TINY 1e-30
enum { BLANK, SIGN, UNSPACED, LETTER, DIGIT };

#define KERNEL(name) static PyObject *name(PyObject *Py_UNUSED(module), PyObject *arguments)
#define PARSE(...) Scope scope = {0}; PyObject *given[4]; if (!PyArg_ParseTuple(arguments, __VA_ARGS__)) return NULL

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

KERNEL(run_keys) {
    PARSE("OOOO", &given[0], &given[1], &given[2], &given[3]);
    INPUT(Codes, codes, given[0], 1);
    INPUT(Codes, table, given[1], 1);
    INPUT(Places, starts, given[2], 1);
    INPUT(Keys, by_position, given[3], 1);
    OUTPUT(Keys, keys, starts.size);
    CHECK_INDEX(0, by_position.size);
    for (npy_intp run = 0; run < starts.size; run++) {
        npy_intp start = starts.at[run], end = run + 1 < starts.size ? starts.at[run + 1] : codes.size;
        CHECK_INDEX(start, codes.size);
        CHECK_INDEX(end - 1, codes.size);
        uint64_t key = 0;
        for (npy_intp i = start; i < end; i++) {
            CHECK_INDEX(codes.at[i], table.size);
            key += by_position.at[(i - start) & (by_position.size - 1)] * table.at[codes.at[i]];
        }
        keys.at[run] = key ^ key >> MIX;
    }
    return finish(&scope, Py_NewRef(keys.object));
}

KERNEL(ngram_keys) {
    int shortest, longest;
    PARSE("Oii", &given[0], &shortest, &longest);
    INPUT(Keys, units, given[0], 1);
    if (shortest < 1) FAIL(PyExc_ValueError, "an n-gram has at least one unit");
    npy_intp total = 0;
    for (int length = shortest; length <= longest && length <= units.size; length++) total += units.size - length + 1;
    OUTPUT(Keys, keys, total);
    uint64_t *own = keys.at, *shorter = NULL;
    for (int length = shortest; own < keys.at + total; length++) {
        npy_intp count = units.size - length + 1;
        for (npy_intp i = 0; i < count; i++) {
            uint64_t key = shorter ? shorter[i] : ODD;
            for (int unit = shorter ? length - 1 : 0; unit < length; unit++) key = (key + units.at[i + unit]) * ODD;
            own[i] = key;
        }
        shorter = own, own += count;
    }
    return finish(&scope, Py_NewRef(keys.object));
}

KERNEL(find_keys) {
    PARSE("OOOO", &given[0], &given[1], &given[2], &given[3]);
    INPUT(Keys, keys, given[0], 1);
    INPUT(Keys, ordered, given[1], 1);
    INPUT(Ints, positions, given[2], 1);
    INPUT(Ints, buckets, given[3], 1);
    OUTPUT(Places, found, keys.size);
    OUTPUT(Ints, at, keys.size);
    if (buckets.size < 2 || ordered.size != positions.size + 1 || ordered.at[positions.size] != UINT64_MAX)
        FAIL(PyExc_ValueError, "not an index of keys");
    int shift = __builtin_clzll(buckets.size) + 1;
    for (npy_intp i = 0; i < keys.size; i++) at.at[i] = buckets.at[keys.at[i] >> shift];
    for (npy_intp i = 0; i < keys.size; i++) {
        CHECK_INDEX(at.at[i], ordered.size);
        at.at[i] += ordered.at[at.at[i]] < keys.at[i];
    }
    npy_intp count = 0;
    for (npy_intp i = 0; i < keys.size; i++) {
        int32_t place = at.at[i];
        while (ordered.at[place] < keys.at[i]) place++;
        found.at[count] = i, at.at[count] = place;
        count += (ordered.at[place] == keys.at[i]) & (place < positions.size);
    }
    for (npy_intp i = 0; i < count; i++) at.at[i] = positions.at[at.at[i]];
    return finish(&scope, Py_BuildValue("NN", cut(found.object, count), cut(at.object, count)));
}

KERNEL(first_places) {
    unsigned long long key;
    Py_ssize_t most;
    PARSE("OKn", &given[0], &key, &most);
    INPUT(Keys, keys, given[0], 1);
    OUTPUT(Places, places, Py_MIN(most, keys.size));
    npy_intp count = 0;
    for (npy_intp i = 0; i < keys.size && count < places.size; i++)
        if (keys.at[i] == key) places.at[count++] = i;
    return finish(&scope, list_of(places.at, count));
}

KERNEL(count_distinct) {
    Py_ssize_t size;
    PARSE("On", &given[0], &size);
    INPUT(Ints, features, given[0], 1);
    OUTPUT(Ints, seen, size);
    OUTPUT(Ints, distinct, features.size);
    OUTPUT(Floats, counts, features.size);
    /* Only the entries in use are cleared. Reading backwards meets each feature at its last occurrence. */
    for (npy_intp i = 0; i < features.size; i++) {
        CHECK_INDEX(features.at[i], size);
        seen.at[features.at[i]] = 0;
    }
    npy_intp first = features.size;
    for (npy_intp i = features.size - 1; i >= 0; i--) {
        distinct.at[first - 1] = features.at[i];
        first -= !seen.at[features.at[i]]++;
    }
    npy_intp count = features.size - first;
    for (npy_intp i = 0; i < count; i++) counts.at[i] = (float)seen.at[distinct.at[i] = distinct.at[first + i]];
    return finish(&scope, Py_BuildValue("NN", cut(distinct.object, count), cut(counts.object, count)));
}

KERNEL(tf_idf) {
    PARSE("OOOO", &given[0], &given[1], &given[2], &given[3]);
    INPUT(Ints, features, given[0], 1);
    INPUT(Floats, damped, given[1], 1);
    INPUT(Ints, sizes, given[2], 1);
    INPUT(Floats, rows, given[3], 2);
    OUTPUT(Doubles, values, features.size);
    if (damped.size != features.size || !rows.width) FAIL(PyExc_ValueError, "the arrays do not match");
    for (npy_intp i = 0; i < features.size; i++) {
        CHECK_INDEX(features.at[i], rows.size);
        values.at[i] = (double)damped.at[i] * rows.at[features.at[i] * rows.width];
    }
    npy_intp start = 0;
    for (npy_intp run = 0; run < sizes.size; start += sizes.at[run++]) {
        CHECK_INDEX(sizes.at[run], values.size - start + 1);
        double *own = values.at + start, squares = 0;
        for (npy_intp i = 0; i < sizes.at[run]; i++) squares += own[i] * own[i];
        double scale = 1 / sqrt(squares + TINY);
        for (npy_intp i = 0; i < sizes.at[run]; i++) own[i] *= scale;
    }
    if (start != values.size) FAIL(PyExc_ValueError, "the arrays do not match");
    return finish(&scope, Py_NewRef(values.object));
}

KERNEL(weighted_sums) {
    PARSE("OOO", &given[0], &given[1], &given[2]);
    INPUT(Ints, features, given[0], 1);
    INPUT(Doubles, values, given[1], 1);
    INPUT(Floats, rows, given[2], 2);
    OUTPUT(Doubles, sums, rows.width - 1);
    if (values.size != features.size) FAIL(PyExc_ValueError, "the arrays do not match");
    for (npy_intp i = 0; i < features.size; i++) CHECK_INDEX(features.at[i], rows.size);
    /* Four sums at a time stay in registers. Past the last column they repeat it, and are dropped. */
    for (npy_intp first = 0; first < sums.size; first += 4) {
        npy_intp columns[4];
        double totals[4] = {0};
        for (int lane = 0; lane < 4; lane++) columns[lane] = Py_MIN(first + lane + 1, sums.size);
        for (npy_intp i = 0; i < features.size; i++) {
            const float *row = rows.at + features.at[i] * rows.width;
            for (int lane = 0; lane < 4; lane++) totals[lane] += row[columns[lane]] * values.at[i];
        }
        for (int lane = 0; lane < 4; lane++) sums.at[columns[lane] - 1] = totals[lane];
    }
    return finish(&scope, Py_NewRef(sums.object));
}

static int is_weaker(const double *values, npy_intp one, npy_intp other) {
    return fabs(values[one]) < fabs(values[other]) || (fabs(values[one]) == fabs(values[other]) && one > other);
}

/* Puts `place` into a heap whose top is the weakest, in place of the entry at `hole`. */
static void sift(const double *values, npy_intp *heap, npy_intp size, npy_intp hole, npy_intp place) {
    for (npy_intp child; (child = 2 * hole + 1) < size; hole = child) {
        child += child + 1 < size && is_weaker(values, heap[child + 1], heap[child]);
        if (!is_weaker(values, heap[child], place)) break;
        heap[hole] = heap[child];
    }
    heap[hole] = place;
}

KERNEL(strongest) {
    Py_ssize_t most;
    double least;
    PARSE("Ond", &given[0], &most, &least);
    INPUT(Doubles, values, given[0], 1);
    OUTPUT(Places, heap, Py_MIN(most, values.size));
    npy_intp size = 0, i = 0;
    for (; i < values.size && size < heap.size; i++)
        if (fabs(values.at[i]) >= least) heap.at[size++] = i;
    for (npy_intp hole = size / 2 - 1; hole >= 0; hole--) sift(values.at, heap.at, size, hole, heap.at[hole]);
    for (; size && i < values.size; i++)
        if (fabs(values.at[i]) > fabs(values.at[heap.at[0]])) sift(values.at, heap.at, size, 0, i);
    for (npy_intp end = size - 1; end > 0; end--) {
        npy_intp weakest = heap.at[0];
        sift(values.at, heap.at, end, 0, heap.at[end]);
        heap.at[end] = weakest;
    }
    return finish(&scope, list_of(heap.at, size));
}

#define EXPORT(name) {#name, name, METH_VARARGS, NULL}

static PyMethodDef kernels[] = {
    EXPORT(token_edges), EXPORT(run_keys), EXPORT(ngram_keys), EXPORT(find_keys), EXPORT(first_places),
    EXPORT(count_distinct), EXPORT(tf_idf), EXPORT(weighted_sums), EXPORT(strongest), {0},
};

PyMODINIT_FUNC PyInit_compiled(void) {
    static PyModuleDef module = {PyModuleDef_HEAD_INIT, .m_name = "compiled", .m_size = -1, .m_methods = kernels};
    import_array();
    return PyModule_Create(&module);
}
