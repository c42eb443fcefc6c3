rafter_plain_folder(results json.cpp machine_file.cpp output_file.cpp result.cpp result_json.cpp)
target_link_libraries(rafter_results PUBLIC rafter::model PRIVATE fmt::fmt rafter_rapidjson)
