rafter_plain_folder(results
  benchmark_file.cpp cluster.cpp comparison.cpp input_file.cpp json.cpp json_reader.cpp
  machine_file.cpp model_files.cpp network_file.cpp output_file.cpp result.cpp result_json.cpp
  quantity.cpp result_reader.cpp run_comparison.cpp sheet.cpp space_file.cpp tuning_file.cpp
  study/babelstream.cpp study/best_choice.cpp study/cache_fit.cpp study/findings.cpp study/machine_facts.cpp
  study/study.cpp study/tables.cpp)
rafter_optimise(input_file.cpp json_reader.cpp)
target_link_libraries(rafter_results PUBLIC rafter::model PRIVATE fmt::fmt $<BUILD_INTERFACE:rafter_rapidjson>)
