if(TARGET octosph_d3d11)
  octosph_test(device SOURCES device_test.cpp LINK octosph_backend)
  target_include_directories(device_test SYSTEM PRIVATE ${OCTOSPH_D3D11_TOOLCHAIN}/root/usr/include/dxvk)
endif()
