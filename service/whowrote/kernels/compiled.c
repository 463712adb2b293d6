/* The functions of portable.py.
 *
 * Tables are far larger than the processor's cache. A loop that reads one does little else and does not branch on
 * what it finds, so that many reads are under way at once.
 */

#include "arguments.h"

#include <sys/random.h>

#include "reading.h"
#include "counting.h"
#include "scoring.h"
#include "spans.h"

#define EXPORT(name) {#name, name, METH_VARARGS, NULL}

static PyMethodDef kernels[] = {
    EXPORT(single_spaces), EXPORT(unwrapped), EXPORT(token_edges), EXPORT(count_oddities),
    EXPORT(run_keys), EXPORT(ngram_keys), EXPORT(find_keys), EXPORT(count_keys),
    EXPORT(window_keys), EXPORT(distinct_keys),
    EXPORT(weigh), EXPORT(terms), EXPORT(flagged_sums), EXPORT(calibrate), EXPORT(strongest),
    EXPORT(find_spans), EXPORT(map_spans), EXPORT(claim_tokens),
    {0},
};

PyMODINIT_FUNC PyInit_compiled(void) {
    static PyModuleDef module = {PyModuleDef_HEAD_INIT, .m_name = "compiled", .m_size = -1, .m_methods = kernels};
    import_array();
    if (getentropy(&salt, sizeof salt)) return PyErr_SetFromErrno(PyExc_OSError);
    salt |= 1;
    return PyModule_Create(&module);
}
