#pragma once

namespace rafter {

/// From now on the signals that ask a job to end only set a flag, so that finished cases can be
/// saved. A second SIGINT ends the program at once.
void catch_interrupts();

/// From now on a write to a pipe without a reader fails, rather than ends the program.
void survive_broken_pipes();
bool pipe_broke();

/// For a program that runs several commands.
void forget_interrupts();

/// The signal that has arrived, or 0.
int interruption();

/// How often the program has been suspended and resumed, since interrupts are caught.
int resumptions();

/// For budgets: it leaves out the time for which the program was suspended. No signal tells when
/// a pause begins, so it is taken to begin when any such clock was last read.
class running_clock {
 public:
  double seconds() const { return now() - start_; }

 private:
  static double now();
  double start_ = now();
};

}  // namespace rafter
