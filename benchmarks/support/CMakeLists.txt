rafter_plain_folder(PRIVATE $<BUILD_INTERFACE:rafter_rapidjson> $<BUILD_INTERFACE:rafter_pcre2>)
rafter_optimise(input_file.cpp json_reader.cpp)
# An object of its own, so that an application which only launches kernels needs no PCRE2.
set_source_files_properties(pattern.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
rafter_embed(rafter_support page_file page)
