rafter_plain_folder(PUBLIC rafter::tune rafter::regress rafter::cluster rafter::study
  PRIVATE $<BUILD_INTERFACE:CLI11::CLI11>)
