rafter_plain_folder(report case_tables.cpp csv.cpp grouping.cpp lessons.cpp platform_text.cpp run_text.cpp text.cpp)
target_link_libraries(rafter_report PUBLIC rafter::results PRIVATE fmt::fmt)
