// An extension that Python loads is profiled, in the interpreter's threads and forked children too.
// RUN: %cc -O2 -shared -fPIC -isystem "$(%python -c 'import sysconfig; print(sysconfig.get_path("include"))')" %s -o blocks.so
// RUN: env PYTHONPATH=. %python %S/Inputs/use_blocks.py 2>&1 | FileCheck %s --implicit-check-not={{.}}
// RUN: %expect %s
// CHECK: 1000 2000 30
#include <Python.h>

static void *volatile kept;

static PyObject *keep(PyObject *module, PyObject *argument) { // expect count=33
    size_t size = PyLong_AsSize_t(argument);
    kept = malloc(size); // expect count=33 allocs=33 alloc_bytes=3030 live_bytes=3030
    return PyLong_FromSize_t(size);
}

PyMODINIT_FUNC PyInit_blocks(void) { // expect count=1
    static PyMethodDef methods[] = {{"keep", keep, METH_O, NULL}, {0}};
    static PyModuleDef definition = {PyModuleDef_HEAD_INIT, .m_name = "blocks", .m_methods = methods};
    return PyModule_Create(&definition);
}
