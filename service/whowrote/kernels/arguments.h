/* Turns arguments into typed arrays, and frees them again whichever way a call ends. */

#include <Python.h>

#define NPY_NO_DEPRECATED_API NPY_2_0_API_VERSION
#include <numpy/arrayobject.h>

typedef struct {
    PyObject *held[8];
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
#define INPUT(Type, name, argument, dimensions) HOLD(Type, name, \
    PyArray_FROMANY(argument, TYPE_OF(name), dimensions, dimensions, NPY_ARRAY_IN_ARRAY | NPY_ARRAY_FORCECAST))
#define OUTPUT(Type, name, length) HOLD(Type, name, PyArray_SimpleNew(1, (npy_intp[]){length}, TYPE_OF(name)))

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
