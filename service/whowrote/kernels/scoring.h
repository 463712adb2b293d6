/* The functions of scoring.py, which says what each one does. */

#include <math.h>

#define TINY 1e-30
#define AHEAD 48

/* Gives the sum of the values' squares. Inlined with a constant width, it keeps `sums` in registers. */
static inline double weigh_run(const int32_t *features, const float *damped, npy_intp size, const float *rows,
                               npy_intp width, double *restrict values, double *restrict sums) {
    double squares = 0;
    for (npy_intp i = 0; i < size; i++) {
        __builtin_prefetch(rows + features[Py_MIN(i + AHEAD, size - 1)] * width);
        const float *row = rows + features[i] * width;
        double value = values[i] = (double)damped[i] * row[0];
        squares += value * value;
        for (npy_intp column = 1; column < width; column++) sums[column - 1] += value * row[column];
    }
    return squares;
}

KERNEL(weigh) {
    PARSE("OOOO", &given[0], &given[1], &given[2], &given[3]);
    INPUT(Ints, features, given[0], 1);
    INPUT(Floats, damped, given[1], 1);
    INPUT(Ints, sizes, given[2], 1);
    INPUT(Floats, rows, given[3], 2);
    OUTPUT(Doubles, values, features.size);
    OUTPUT(Doubles, totals, rows.width - 1);
    OUTPUT(Doubles, sums, totals.size);
    if (damped.size != features.size) FAIL(PyExc_ValueError, "the arrays do not match");
    for (npy_intp i = 0; i < features.size; i++) CHECK_INDEX(features.at[i], rows.size);
    memset(totals.at, 0, totals.size * sizeof *totals.at);
    npy_intp start = 0;
    for (npy_intp run = 0; run < sizes.size; start += sizes.at[run++]) {
        CHECK_INDEX(sizes.at[run], values.size - start + 1);
        memset(sums.at, 0, sums.size * sizeof *sums.at);
        double *own = values.at + start;
#define RUN(width) weigh_run(features.at + start, damped.at + start, sizes.at[run], rows.at, width, own, sums.at)
#define IF_WIDTH(constant) rows.width == constant ? RUN(constant) :
        double scale = 1 / sqrt((IF_WIDTH(2) IF_WIDTH(6) IF_WIDTH(7) IF_WIDTH(8) RUN(rows.width)) + TINY);
        for (npy_intp i = 0; i < sizes.at[run]; i++) own[i] *= scale;
        for (npy_intp column = 0; column < sums.size; column++) totals.at[column] += sums.at[column] * scale;
    }
    if (start != values.size) FAIL(PyExc_ValueError, "the arrays do not match");
    return finish(&scope, PyTuple_Pack(2, values.object, totals.object));
}

KERNEL(terms) {
    int column, sign;
    PARSE("OOOii", &given[0], &given[1], &given[2], &column, &sign);
    INPUT(Ints, features, given[0], 1);
    INPUT(Doubles, values, given[1], 1);
    INPUT(Floats, rows, given[2], 2);
    OUTPUT(Doubles, products, features.size);
    OUTPUT(Floats, weights, features.size);
    if (values.size != features.size) FAIL(PyExc_ValueError, "the arrays do not match");
    CHECK_INDEX(column, rows.width);
    for (npy_intp i = 0; i < features.size; i++) {
        CHECK_INDEX(features.at[i], rows.size);
        weights.at[i] = rows.at[features.at[i] * rows.width + column];
    }
    for (npy_intp i = 0; i < features.size; i++) products.at[i] = values.at[i] * (weights.at[i] *= sign);
    return finish(&scope, PyTuple_Pack(2, products.object, weights.object));
}

static inline void add_flagged(Ints features, const double *values, const float *rows, npy_intp width,
                               const uint8_t *flags, double *restrict sums) {
    for (npy_intp i = 0; i < features.size; i++) {
        double value = values[i] * flags[features.at[i]];
        for (npy_intp column = 1; column < width; column++)
            sums[column - 1] += value * rows[features.at[i] * width + column];
    }
}

KERNEL(flagged_sums) {
    PARSE("OOOO", &given[0], &given[1], &given[2], &given[3]);
    INPUT(Ints, features, given[0], 1);
    INPUT(Doubles, values, given[1], 1);
    INPUT(Floats, rows, given[2], 2);
    INPUT(Bytes, flags, given[3], 1);
    OUTPUT(Doubles, sums, rows.width - 1);
    if (values.size != features.size || flags.size != rows.size) FAIL(PyExc_ValueError, "the arrays do not match");
    for (npy_intp i = 0; i < features.size; i++) CHECK_INDEX(features.at[i], rows.size);
    memset(sums.at, 0, sums.size * sizeof *sums.at);
#undef RUN
#define RUN(width) add_flagged(features, values.at, rows.at, width, flags.at, sums.at)
    IF_WIDTH(2) IF_WIDTH(6) IF_WIDTH(7) IF_WIDTH(8) RUN(rows.width);
    return finish(&scope, Py_NewRef(sums.object));
}

static void calibrate_by(Doubles scores, double log_words, Doubles table, Doubles bends, double *odds) {
    npy_intp classes = scores.size, below = 0;
    while (below + 1 < table.size && table.at[(below + 1) * table.width] <= log_words) below++;
    const double *row = table.at + below * table.width, *starts = row + 1, *rises = starts + table.width / 2;
    double beyond = fmin(fmax(log_words, table.at[0]), table.at[(table.size - 1) * table.width]) - row[0];
#define PARAMETER(place) (starts[place] + rises[place] * beyond)
    double top = -INFINITY, total = 0, *logits = odds;
    for (npy_intp i = 0; i < classes; i++)
        top = fmax(top, logits[i] = PARAMETER(i) * scores.at[i] + PARAMETER(classes + i));
    for (npy_intp i = 0; i < classes; i++) total += exp(logits[i] - top);
    double log_total = top + log(total);
    total = 0;
    for (npy_intp i = 0; i < classes; i++) {
        double own = logits[i] - log_total;
        npy_intp above = 1;
        while (above < bends.size - 1 && bends.at[above] <= own) above++;
        double share = (own - bends.at[above - 1]) / (bends.at[above] - bends.at[above - 1]);
        if (share < 0) share = 0; /* fmax would hide a NaN, by which a damaged model is known. */
        double low = PARAMETER(2 * classes + above - 1), high = PARAMETER(2 * classes + above);
        total += odds[i] = exp(low + share * (high - low));
    }
    for (npy_intp i = 0; i < classes; i++) odds[i] /= total;
}

KERNEL(calibrate) {
    double log_words, total;
    PARSE("OdO!OdO", &given[0], &log_words, &PyList_Type, &given[1], &given[2], &total, &given[3]);
    INPUT(Doubles, scores, given[0], 1);
    INPUT(Doubles, bends, given[2], 1);
    INPUT(Doubles, priors, given[3], 1);
    OUTPUT(Doubles, mixed, scores.size);
    OUTPUT(Doubles, odds, scores.size);
    if (bends.size < 2 || priors.size != scores.size) FAIL(PyExc_ValueError, "the arrays do not match");
    memcpy(mixed.at, priors.at, mixed.size * sizeof *mixed.at);
    for (npy_intp number = 0; number < PyList_GET_SIZE(given[1]); number++) {
        PyObject *part = PyList_GET_ITEM(given[1], number);
        if (!PyTuple_Check(part) || PyTuple_GET_SIZE(part) != 2 || !PyFloat_Check(PyTuple_GET_ITEM(part, 0)))
            FAIL(PyExc_ValueError, "not a share and a table");
        double share = PyFloat_AS_DOUBLE(PyTuple_GET_ITEM(part, 0));
        INPUT(Doubles, table, PyTuple_GET_ITEM(part, 1), 2);
        if (!table.size || table.width != 1 + 2 * (2 * scores.size + bends.size))
            FAIL(PyExc_ValueError, "the arrays do not match");
        calibrate_by(scores, log_words, table, bends, odds.at);
        total += share;
        for (npy_intp i = 0; i < mixed.size; i++) mixed.at[i] += share * odds.at[i];
        Py_DECREF(scope.held[--scope.count]);
    }
    for (npy_intp i = 0; i < mixed.size; i++) mixed.at[i] /= total;
    return finish(&scope, Py_NewRef(mixed.object));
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
