/* Turns arguments into typed arrays, and frees them again whichever way a call ends. */

#include <Python.h>

#define NPY_NO_DEPRECATED_API NPY_2_0_API_VERSION
#include <numpy/arrayobject.h>

typedef struct {
    PyObject *held[12];
    int count;
} Scope;

#define ARRAY_OF(item) struct { item *at; npy_intp size, width; PyObject *object; }
typedef ARRAY_OF(uint8_t) Bytes;
typedef ARRAY_OF(uint32_t) Codes;
typedef ARRAY_OF(int32_t) Ints;
typedef ARRAY_OF(npy_intp) Places;
typedef ARRAY_OF(uint64_t) Keys;
typedef ARRAY_OF(float) Floats;
typedef ARRAY_OF(double) Doubles;

#define TYPE_OF(array) _Generic((array).at, uint8_t *: NPY_UINT8, uint32_t *: NPY_UINT32, int32_t *: NPY_INT32, \
    npy_intp *: NPY_INTP, uint64_t *: NPY_UINT64, float *: NPY_FLOAT32, double *: NPY_FLOAT64)

static PyObject *finish(Scope *scope, PyObject *result) {
    while (scope->count) Py_DECREF(scope->held[--scope->count]);
    return result;
}

#define KERNEL(name) static PyObject *name(PyObject *Py_UNUSED(module), PyObject *arguments)
#define PARSE(...) Scope scope = {0}; PyObject *given[4]; if (!PyArg_ParseTuple(arguments, __VA_ARGS__)) return NULL
#define FAIL(error, message) return PyErr_SetString(error, message), finish(&scope, NULL)
#define CHECK_INDEX(index, size) if ((npy_uintp)(index) >= (npy_uintp)(size)) FAIL(PyExc_IndexError, "out of range")

#define HOLD(Type, name, made) \
    Type name; \
    if (!(name.object = (made))) return finish(&scope, NULL); \
    scope.held[scope.count++] = name.object; \
    name.at = PyArray_DATA((PyArrayObject *)name.object); \
    name.size = PyArray_DIM((PyArrayObject *)name.object, 0); \
    name.width = PyArray_DIM((PyArrayObject *)name.object, PyArray_NDIM((PyArrayObject *)name.object) - 1)

/* Copies only an argument that has another type or is not contiguous. */
static PyObject *as_array(PyObject *argument, int type, int dimensions) {
    PyArrayObject *array = (PyArrayObject *)argument;
    if (PyArray_Check(argument) && PyArray_TYPE(array) == type && PyArray_NDIM(array) == dimensions
        && PyArray_ISCARRAY_RO(array)) return Py_NewRef(argument);
    return PyArray_FROMANY(argument, type, dimensions, dimensions, NPY_ARRAY_IN_ARRAY | NPY_ARRAY_FORCECAST);
}

#define INPUT(Type, name, argument, dimensions) HOLD(Type, name, as_array(argument, TYPE_OF(name), dimensions))
#define OUTPUT(Type, name, length) HOLD(Type, name, PyArray_SimpleNew(1, (npy_intp[]){length}, TYPE_OF(name)))

#define LIST(name) \
    PyObject *name = PyList_New(0); \
    if (!name) return finish(&scope, NULL); \
    scope.held[scope.count++] = name

/* `Kind` is List or Tuple. Spelt out, because Py_BuildValue and PyArg_Parse would take longer than the loops. */
#define APPEND_SPAN(list, Kind, start, end) do { \
    PyObject *span = Py##Kind##_New(2); \
    if (!span) return finish(&scope, NULL); \
    Py##Kind##_SET_ITEM(span, 0, PyLong_FromSsize_t(start)); \
    Py##Kind##_SET_ITEM(span, 1, PyLong_FromSsize_t(end)); \
    if (!PyErr_Occurred()) PyList_Append(list, span); \
    Py_DECREF(span); \
    if (PyErr_Occurred()) return finish(&scope, NULL); \
} while (0)

#define READ_SPAN(list, index, start, end) \
    PyObject *span = PyList_GetItem(list, index); \
    if (!span || !PyTuple_Check(span) || PyTuple_GET_SIZE(span) != 2) FAIL(PyExc_ValueError, "not a span"); \
    Py_ssize_t start = PyNumber_AsSsize_t(PyTuple_GET_ITEM(span, 0), NULL); \
    if (PyErr_Occurred()) return finish(&scope, NULL); \
    Py_ssize_t end = PyNumber_AsSsize_t(PyTuple_GET_ITEM(span, 1), NULL); \
    if (PyErr_Occurred()) return finish(&scope, NULL)

static PyObject *as_flags(PyObject *bytes) {
    return PyArray_View((PyArrayObject *)bytes, PyArray_DescrFromType(NPY_BOOL), NULL);
}

/* A new reference to an output, cut to the part that was filled. */
static PyObject *cut(PyObject *output, npy_intp length) {
    PyObject *none = PyArray_Resize((PyArrayObject *)output, &(PyArray_Dims){&length, 1}, 0, NPY_CORDER);
    if (!none) return NULL;
    Py_DECREF(none);
    return Py_NewRef(output);
}

static PyObject *list_of(const npy_intp *places, npy_intp count) {
    PyObject *list = PyList_New(count);
    for (npy_intp i = 0; list && i < count; i++) {
        PyObject *place = PyLong_FromSsize_t(places[i]);
        if (!place || PyList_SetItem(list, i, place)) Py_CLEAR(list);
    }
    return list;
}
