# Apart from host/, so that an application which only launches kernels does not link MPI.
rafter_plain_folder(PUBLIC rafter::host)
if(MPI_CXX_FOUND)
  target_link_libraries(rafter_ranks PRIVATE MPI::MPI_CXX)
  target_compile_definitions(rafter_ranks PRIVATE RAFTER_MPI)
endif()
