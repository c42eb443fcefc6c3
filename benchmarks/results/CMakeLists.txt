rafter_plain_folder(PUBLIC rafter::core)
