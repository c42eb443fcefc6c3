rafter_plain_folder(PUBLIC rafter::host PRIVATE rafter::modelling $<BUILD_INTERFACE:rafter_tool_headers>)
