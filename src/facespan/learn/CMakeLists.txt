find_package(dnnl REQUIRED)

facespan_module(learn full facespan_core DNNL::dnnl)
