facespan_module(sport light facespan_body opencv_imgproc)
