// A Python module that runs yoke kernels on the float32 CUDA arrays of any framework that speaks DLPack.
//
//   result = torch.from_dlpack(yoke_example.saxpy(2.0, x, y))
//   yoke_example.scale_in_place(x, 3.0, torch.cuda.current_stream().cuda_stream)

#define Py_LIMITED_API 0x030A0000
#include <Python.h>

#include <memory>
#include <stdexcept>

#include <dlpack/dlpack.h>

#include <yoke/dlpack.hpp>
#include <yoke/interop.hpp>
#include <yoke/yoke.hpp>

namespace {

const char* const source = R"(
  __global__ void saxpy(float a, const float* x, const float* y, float* result, size_t n) {
    size_t i = blockIdx.x * size_t{blockDim.x} + threadIdx.x;
    if (i < n) result[i] = a * x[i] + y[i];
  }

  __global__ void scale(float* x, float factor, size_t n) {
    size_t i = blockIdx.x * size_t{blockDim.x} + threadIdx.x;
    if (i < n) x[i] *= factor;
  })";

// Python's lock keeps the queue to one thread at a time.
struct Gpu {
  yoke::Device device = yoke::select_device("cuda");
  yoke::Queue queue{device};
  yoke::Program program = yoke::compile(device, source);
  yoke::Kernel saxpy = program.kernel("saxpy"), scale = program.kernel("scale");
};

const Gpu& gpu() {
  static const Gpu the_gpu;
  return the_gpu;
}

/// Python's own error is already set.
struct PythonError {};

using Reference = std::unique_ptr<PyObject, void (*)(PyObject*)>;

Reference own(PyObject* object) {
  if (object == nullptr) throw PythonError();
  return {object, Py_DecRef};
}

template <class Body>
PyObject* translate_errors(Body body) try {
  return body();
} catch (const PythonError&) {
  return nullptr;
} catch (const std::exception& error) {
  PyErr_SetString(PyExc_RuntimeError, error.what());
  return nullptr;
}

// The protocol names a stream by its handle, and the default stream by 1, which is CUDA's own name for it.
yoke::Queue queue_on(long long stream) {
  return yoke::borrow_queue(gpu().device, reinterpret_cast<yoke::cu::Stream>(stream == 0 ? 1 : stream));
}

// Given a stream, the producer makes it wait for the work that writes the array.
yoke::View<float> take(PyObject* array, const yoke::Queue& queue) {
  const Reference method = own(PyObject_GetAttrString(array, "__dlpack__"));
  const Reference keywords =
      own(Py_BuildValue("{sN}", "stream", PyLong_FromVoidPtr(yoke::cuda_stream(queue))));
  const Reference capsule = own(PyObject_Call(method.get(), own(PyTuple_New(0)).get(), keywords.get()));
  auto* const tensor = static_cast<DLManagedTensor*>(PyCapsule_GetPointer(capsule.get(), "dltensor"));
  if (tensor == nullptr) throw PythonError();
  yoke::View<float> view = yoke::from_dlpack<float>(queue.device(), tensor);
  PyCapsule_SetName(capsule.get(), "used_dltensor");  // The capsule no longer calls the deleter.
  return view;
}

PyObject* give(const yoke::View<float>& view, const yoke::Queue& consumer) {
  DLManagedTensor* const tensor = yoke::to_dlpack(view, gpu().queue, consumer);
  PyObject* const capsule = PyCapsule_New(tensor, "dltensor", [](PyObject* self) {
    if (PyCapsule_IsValid(self, "dltensor") == 0) return;
    auto* const unused = static_cast<DLManagedTensor*>(PyCapsule_GetPointer(self, "dltensor"));
    unused->deleter(unused);
  });
  if (capsule == nullptr) tensor->deleter(tensor);
  return capsule;
}

/// The Python object of a result.
struct Array {
  PyObject base;
  yoke::View<float> view;
};

PyTypeObject* array_type = nullptr;

yoke::View<float>& view_of(PyObject* self) { return reinterpret_cast<Array*>(self)->view; }

PyObject* array_dlpack(PyObject* self, PyObject* arguments, PyObject* keywords) {
  // A consumer that passes later keywords gets a TypeError, and asks again without them.
  const char* names[] = {"stream", nullptr};
  PyObject* stream = Py_None;
  if (PyArg_ParseTupleAndKeywords(arguments, keywords, "|$O", const_cast<char**>(names), &stream) == 0)
    return nullptr;
  const long long handle = stream == Py_None ? 1 : PyLong_AsLongLong(stream);
  if (PyErr_Occurred() != nullptr) return nullptr;
  // With -1 the consumer orders its work itself.
  return translate_errors([&] { return give(view_of(self), handle == -1 ? gpu().queue : queue_on(handle)); });
}

PyObject* array_device(PyObject* /*self*/, PyObject* /*unused*/) {
  return Py_BuildValue("(ii)", kDLCUDA, yoke::cuda_device(gpu().device).value);
}

void destroy_array(PyObject* self) {
  std::destroy_at(&view_of(self));
  PyObject_Free(self);
  Py_DecRef(reinterpret_cast<PyObject*>(array_type));
}

PyObject* saxpy(PyObject* /*module*/, PyObject* arguments) {
  float a = 0;
  PyObject *x_object = nullptr, *y_object = nullptr;
  if (PyArg_ParseTuple(arguments, "fOO", &a, &x_object, &y_object) == 0) return nullptr;
  return translate_errors([&] {
    const yoke::Queue& queue = gpu().queue;
    const yoke::View<float> x = take(x_object, queue), y = take(y_object, queue);
    if (x.extents() != y.extents()) throw std::invalid_argument("x and y differ in shape");
    const yoke::View<float> result = queue.alloc<float>(x.size()).view(x.extents());
    queue.launch(yoke::cover(x.size()), gpu().saxpy, a, x, y, result, x.size());

    Reference array = own(PyType_GenericAlloc(array_type, 0));
    std::construct_at(&view_of(array.get()), result);
    return array.release();
  });
}

// On the framework's own stream, so that its later work sees the change.
PyObject* scale_in_place(PyObject* /*module*/, PyObject* arguments) {
  PyObject* object = nullptr;
  float factor = 0;
  long long stream = 0;
  if (PyArg_ParseTuple(arguments, "OfL", &object, &factor, &stream) == 0) return nullptr;
  return translate_errors([&] {
    const yoke::Queue queue = queue_on(stream);
    const yoke::View<float> x = take(object, queue);
    queue.launch(yoke::cover(x.size()), gpu().scale, x, factor, x.size());
    return Py_BuildValue("");
  });
}

PyMethodDef array_methods[] = {
    {"__dlpack__", reinterpret_cast<PyCFunction>(reinterpret_cast<void (*)()>(array_dlpack)),
     METH_VARARGS | METH_KEYWORDS, nullptr},
    {"__dlpack_device__", array_device, METH_NOARGS, nullptr},
    {}};
PyType_Slot array_slots[] = {
    {Py_tp_methods, array_methods}, {Py_tp_dealloc, reinterpret_cast<void*>(destroy_array)}, {}};
PyType_Spec array_spec = {"yoke_example.Array", sizeof(Array), 0,
                          Py_TPFLAGS_DEFAULT | Py_TPFLAGS_DISALLOW_INSTANTIATION, array_slots};

PyMethodDef functions[] = {
    {"saxpy", saxpy, METH_VARARGS, "saxpy(a, x, y): a * x + y, in a new yoke buffer that speaks DLPack."},
    {"scale_in_place", scale_in_place, METH_VARARGS, "scale_in_place(x, factor, stream): x *= factor."},
    {}};
PyModuleDef definition = {PyModuleDef_HEAD_INIT, "yoke_example", nullptr, -1, functions};

}  // namespace

PyMODINIT_FUNC PyInit_yoke_example() {
  array_type = reinterpret_cast<PyTypeObject*>(PyType_FromSpec(&array_spec));
  return array_type == nullptr ? nullptr : PyModule_Create(&definition);
}
