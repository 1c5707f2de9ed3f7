facespan_module(learn facespan_core)
