rafter_folder()
target_link_libraries(rafter_layouts INTERFACE Kokkos::kokkos)
target_compile_features(rafter_layouts INTERFACE cxx_std_20)
