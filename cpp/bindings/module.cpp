// The one compiled module. Each room binds its own hot loops in a submodule.
#include <nanobind/nanobind.h>

void bind_search(nanobind::module_ module);

void bind_approx(nanobind::module_ module);

NB_MODULE(_native, module) {
    bind_search(module.def_submodule("search"));

    bind_approx(module.def_submodule("approx"));
}
