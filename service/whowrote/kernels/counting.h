/* The functions of counting.py, which says what each one does. */

_Static_assert(sizeof(npy_intp) == sizeof(uint64_t), "count_keys keeps keys in an array of places");

#define ODD 0x9E3779B97F4A7C15u
#define MIX 29
#define MANY_KEYS 100000

/* Random for each process, so that no text can be written to make its keys collide. It changes no result. */
static uint64_t salt;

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

/* Fills `found` and `at` as find_keys does, and gives their size, or -1 for arrays that are no index. */
static npy_intp find(Keys keys, Keys ordered, Ints positions, Ints buckets, npy_intp *found, int32_t *at) {
    if (buckets.size < 2 || ordered.size != positions.size + 1 || ordered.at[positions.size] != UINT64_MAX) return -1;
    int shift = __builtin_clzll(buckets.size) + 1;
    for (npy_intp i = 0; i < keys.size; i++) at[i] = buckets.at[keys.at[i] >> shift];
    for (npy_intp i = 0; i < keys.size; i++) {
        if ((npy_uintp)at[i] >= (npy_uintp)ordered.size) return -1;
        __builtin_prefetch(positions.at + at[i]);
        at[i] += ordered.at[at[i]] < keys.at[i];
    }
    npy_intp count = 0;
    for (npy_intp i = 0; i < keys.size; i++) {
        int32_t place = at[i];
        while (ordered.at[place] < keys.at[i]) place++;
        found[count] = i, at[count] = place;
        count += (ordered.at[place] == keys.at[i]) & (place < positions.size);
    }
    for (npy_intp i = 0; i < count; i++) at[i] = positions.at[at[i]];
    return count;
}

#define KEYS_AND_INDEX \
    PARSE("OOOO", &given[0], &given[1], &given[2], &given[3]); \
    INPUT(Keys, keys, given[0], 1); \
    INPUT(Keys, ordered, given[1], 1); \
    INPUT(Ints, positions, given[2], 1); \
    INPUT(Ints, buckets, given[3], 1); \
    OUTPUT(Places, found, keys.size); \
    OUTPUT(Ints, at, keys.size)

KERNEL(find_keys) {
    KEYS_AND_INDEX;
    npy_intp count = find(keys, ordered, positions, buckets, found.at, at.at);
    if (count < 0) FAIL(PyExc_ValueError, "not an index of keys");
    return finish(&scope, Py_BuildValue("NN", cut(found.object, count), cut(at.object, count)));
}

/* Puts the distinct keys and their counts at the ends of `distinct` and `counts`, in the order of their last
 * occurrences, and gives where they begin, or -1 for lack of memory. */
static npy_intp tally(Keys keys, npy_intp most_distinct, uint64_t *distinct, uint32_t *counts) {
    int shift = __builtin_clzll(most_distinct | 1) - 1;
    size_t mask = UINT64_MAX >> shift;
    uint32_t *slots = keys.size < UINT32_MAX ? calloc(mask + 1, sizeof *slots) : NULL;
    if (!slots) return -1;
    npy_intp first = keys.size;
    for (npy_intp i = keys.size - 1; i >= 0; i--) {
        uint64_t key = keys.at[i];
        size_t slot = key * salt >> shift;
        /* An empty slot stands for the next free place, so that a new key needs no branch of its own. */
        distinct[first - 1] = key, counts[first - 1] = 0;
        npy_intp place;
        while (distinct[place = (slots[slot] | (-!slots[slot] & first)) - 1] != key) slot = (slot + 1) & mask;
        first -= !slots[slot];
        slots[slot] = place + 1, counts[place]++;
    }
    free(slots);
    return first;
}

KERNEL(count_keys) {
    KEYS_AND_INDEX;
    npy_intp most_distinct = keys.size;
    /* Tallying first saves looking up repeats, but millions of unknown keys would need too large a table. */
    if (keys.size > MANY_KEYS) {
        npy_intp known = find(keys, ordered, positions, buckets, found.at, at.at);
        if (known < 0) FAIL(PyExc_ValueError, "not an index of keys");
        for (npy_intp i = 0; i < known; i++) found.at[i] = keys.at[found.at[i]];
        keys.at = (uint64_t *)found.at, keys.size = known, most_distinct = Py_MIN(known, positions.size);
    }
    OUTPUT(Keys, distinct, keys.size);
    OUTPUT(Codes, tallies, keys.size);
    npy_intp first = tally(keys, most_distinct, distinct.at, tallies.at);
    if (first < 0) return finish(&scope, PyErr_NoMemory());
    distinct.at += first, distinct.size -= first;
    npy_intp count = find(distinct, ordered, positions, buckets, found.at, at.at);
    if (count < 0) FAIL(PyExc_ValueError, "not an index of keys");
    OUTPUT(Floats, counts, count);
    for (npy_intp i = 0; i < count; i++) counts.at[i] = tallies.at[first + found.at[i]];
    return finish(&scope, Py_BuildValue("NO", cut(at.object, count), counts.object));
}

KERNEL(window_keys) {
    Py_ssize_t length;
    PARSE("On", &given[0], &length);
    INPUT(Keys, keys, given[0], 1);
    OUTPUT(Keys, windows, keys.size);
    npy_intp count = keys.size;
    memcpy(windows.at, keys.at, count * sizeof *keys.at);
    for (npy_intp reach = 1, step; reach < length; reach += step) {
        step = Py_MIN(reach, length - reach), count = Py_MAX(count - step, 0);
        for (uint64_t *key = windows.at; key < windows.at + count; key++) *key = (*key ^ *key >> MIX) * ODD + key[step];
    }
    return finish(&scope, cut(windows.object, count));
}

KERNEL(distinct_keys) {
    PARSE("O", &given[0]);
    INPUT(Keys, keys, given[0], 1);
    OUTPUT(Keys, distinct, keys.size);
    OUTPUT(Codes, counts, keys.size);
    npy_intp first = tally(keys, keys.size, distinct.at, counts.at);
    return finish(&scope, first < 0 ? PyErr_NoMemory() : PyLong_FromSsize_t(keys.size - first));
}

KERNEL(first_places) {
    PARSE("O", &given[0]);
    INPUT(Keys, keys, given[0], 1);
    OUTPUT(Ints, firsts, keys.size);
    int shift = __builtin_clzll(keys.size | 1) - 1;
    size_t mask = UINT64_MAX >> shift;
    int32_t *slots = keys.size < INT32_MAX ? calloc(mask + 1, sizeof *slots) : NULL;
    if (!slots) return finish(&scope, PyErr_NoMemory());
    for (npy_intp i = 0; i < keys.size; i++) {
        if (i + 16 < keys.size) __builtin_prefetch(slots + (keys.at[i + 16] * salt >> shift));
        size_t slot = keys.at[i] * salt >> shift;
        while (slots[slot] && keys.at[slots[slot] - 1] != keys.at[i]) slot = (slot + 1) & mask;
        if (!slots[slot]) slots[slot] = i + 1;
        firsts.at[i] = slots[slot] - 1;
    }
    free(slots);
    return finish(&scope, Py_NewRef(firsts.object));
}
