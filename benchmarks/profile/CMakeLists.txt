rafter_plain_folder(PUBLIC rafter::host PRIVATE rafter::predict $<BUILD_INTERFACE:rafter_tool_headers>)
