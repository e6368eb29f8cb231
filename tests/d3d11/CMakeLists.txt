if(TARGET octosph_d3d11)
  octosph_test(device SOURCES device_test.cpp LINK octosph_backend)
endif()
