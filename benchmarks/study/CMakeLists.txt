rafter_plain_folder(PUBLIC rafter::modelling)
rafter_embed(rafter_study page_file page)
