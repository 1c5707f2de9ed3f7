facespan_module(body light facespan_nets opencv_imgproc)
