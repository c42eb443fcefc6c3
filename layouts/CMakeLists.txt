rafter_folder(layouts)
target_link_libraries(rafter_layouts INTERFACE Kokkos::kokkos)
