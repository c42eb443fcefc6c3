rafter_plain_folder(PUBLIC rafter::measure PRIVATE rafter::results)
