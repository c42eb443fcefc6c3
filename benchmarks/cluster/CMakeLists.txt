rafter_plain_folder(PUBLIC rafter::ranks PRIVATE rafter::results)
