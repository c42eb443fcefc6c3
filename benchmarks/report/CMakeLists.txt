rafter_plain_folder(PUBLIC rafter::predict rafter::profile PRIVATE Threads::Threads)
