find_package(dnnl REQUIRED)

facespan_module(learn facespan_core DNNL::dnnl)
