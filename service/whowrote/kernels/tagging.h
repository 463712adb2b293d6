/* The function of tagging.py, which says what it does. */

/* Far more than rounding can move a sentence's score. */
#define SLACK 1e-6

static npy_intp first_largest(const double *scores, npy_intp count) {
    npy_intp best = 0;
    for (npy_intp i = 1; i < count; i++) best = scores[i] > scores[best] ? i : best;
    return best;
}

KERNEL(viterbi) {
    PyObject *more[2];
    PARSE("OOOOOO", &given[0], &given[1], &given[2], &given[3], &more[0], &more[1]);
    INPUT(Ints, attributes, given[0], 2);
    INPUT(Places, edges, given[1], 1);
    INPUT(Ints, rows, given[2], 1);
    INPUT(Ints, labels, given[3], 1);
    INPUT(Doubles, weights, more[0], 1);
    INPUT(Doubles, transitions, more[1], 2);
    npy_intp count = transitions.size, longest = 0;
    if (!count || transitions.width != count || labels.size != weights.size || !edges.size || edges.at[0]
        || edges.at[edges.size - 1] != attributes.size) FAIL(PyExc_ValueError, "the arrays do not fit each other");
    for (npy_intp i = 1; i < edges.size; i++) {
        if (edges.at[i] <= edges.at[i - 1]) FAIL(PyExc_ValueError, "a sentence has at least one word");
        longest = Py_MAX(longest, edges.at[i] - edges.at[i - 1]);
    }
    OUTPUT(Ints, best, attributes.size);
    OUTPUT(Ints, sources, longest * count);
    OUTPUT(Doubles, scratch, (count + 3) * count);
    double *scores = scratch.at, *next = scores + count, *state = next + count, *gains = state + count;
    /* The most that one step lets label i gain on a leader. One that is further behind is on no best path. */
    for (npy_intp leader = 0; leader < count; leader++) for (npy_intp i = 0; i < count; i++) {
        double most = -INFINITY;
        for (npy_intp j = 0; j < count; j++)
            most = Py_MAX(most, transitions.at[i * count + j] - transitions.at[leader * count + j]);
        gains[leader * count + i] = most + SLACK;
    }
    for (npy_intp sentence = 1; sentence < edges.size; sentence++) {
        npy_intp first = edges.at[sentence - 1], end = edges.at[sentence];
        for (npy_intp word = first; word < end; word++) {
            memset(state, 0, count * sizeof *state);
            for (npy_intp k = 0; k < attributes.width; k++) {
                npy_intp attribute = attributes.at[word * attributes.width + k];
                CHECK_INDEX(attribute, Py_MAX(rows.size - 1, 0));
                for (npy_intp entry = rows.at[attribute]; entry < rows.at[attribute + 1]; entry++) {
                    CHECK_INDEX(entry, labels.size);
                    CHECK_INDEX(labels.at[entry], count);
                    state[labels.at[entry]] += weights.at[entry];
                }
            }
            if (word == first) {
                memcpy(scores, state, count * sizeof *state);
                continue;
            }
            int32_t *source = sources.at + (word - first) * count;
            npy_intp leader = first_largest(scores, count);
            for (npy_intp j = 0; j < count; j++) next[j] = -INFINITY, source[j] = 0;
            for (npy_intp i = 0; i < count; i++) {
                if (scores[i] + gains[leader * count + i] < scores[leader]) continue;
                for (npy_intp j = 0; j < count; j++) {
                    double score = scores[i] + transitions.at[i * count + j];
                    source[j] ^= (source[j] ^ i) & -(score > next[j]);
                    next[j] = Py_MAX(score, next[j]);
                }
            }
            for (npy_intp j = 0; j < count; j++) scores[j] = next[j] + state[j];
        }
        best.at[end - 1] = first_largest(scores, count);
        for (npy_intp word = end - 1; word > first; word--)
            best.at[word - 1] = sources.at[(word - first) * count + best.at[word]];
    }
    return finish(&scope, Py_NewRef(best.object));
}
