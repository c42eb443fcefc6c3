#include "rafter/benchmarks/matrix_market/matrix_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cerrno>
#include <cmath>
#include <cstring>
#include <fast_matrix_market/fast_matrix_market.hpp>
#include <filesystem>
#include <fstream>

#include "rafter/benchmarks/support/error.hpp"
#include "rafter/benchmarks/support/units.hpp"

namespace rafter {
namespace {

namespace market = fast_matrix_market;

/// A file's lines for the library, which takes no comment among the entries, and would read `1,5`
/// and `1.5D+03` only as far as they look like a number.
class checked_lines final : public std::streambuf {
 public:
  explicit checked_lines(const std::string& path) : file_(path, std::ios::binary) {}

  int words = 0;  ///< Of an entry; 0 in the header.

 private:
  int_type underflow() override {
    if (file_.eof()) return traits_type::eof();
    if (!file_.getline(buffer_.data(), std::ssize(buffer_) - 1) && !file_.eof())
      throw input_error(file_.gcount() > 0 ? "it is not text; unpack an archive first"
                                           : std::strerror(errno));
    ++number_;
    auto text = trim({buffer_.data(), static_cast<size_t>(file_.gcount() - (file_.eof() ? 0 : 1))});
    if (number_ == 1) {
      line_ =
          replaced(replaced(lower_case(text), "\xEF\xBB\xBF", ""), "matrixmarket", "MatrixMarket");
      if (line_.find("%MatrixMarket") == std::string::npos)
        throw input_error(
            "its first line must begin with %%MatrixMarket, in UTF-8; unpack an archive first");
    } else {
      line_ = trim(text.substr(0, text.find('%')));
      if (words > 0 && !line_.empty()) check_entry();
    }
    line_ += '\n';
    setg(line_.data(), line_.data(), line_.data() + line_.size());
    return traits_type::to_int_type(line_[0]);
  }

  void check_entry() {
    int seen = 0;
    bool numbers = true;
    char before = ' ';
    for (char& c : line_) {
      // Fortran's exponent.
      if (c == 'D' || c == 'd' || c == 'E') c = 'e';
      if (c == '\t') c = ' ';
      seen += c != ' ' && before == ' ' ? 1 : 0;
      const bool sign = (c == '-' || c == '+') && (before == ' ' || before == 'e');
      numbers = numbers && (c == ' ' || (c >= '0' && c <= '9') || sign ||
                            (seen == 3 && (c == '.' || c == 'e')));
      before = c;
    }
    if (!numbers || seen != words)
      throw input_error(
          fmt::format("line {} must hold {}, separated by spaces{}", number_,
                      words == 2 ? "a row and a column"
                                 : "a row, a column and a finite value with a decimal point",
                      numbers && seen < words && file_.eof() ? "; the file seems truncated" : ""));
  }

  std::ifstream file_;
  std::vector<char> buffer_ = std::vector<char>(MiB);
  std::string line_;
  int64_t number_ = 0;
};

/// What the library hands each entry to.
struct entry_list {
  using coordinate_type = std::int32_t;
  using value_type = double;
  static constexpr int flags = market::kAppending;

  std::vector<matrix_entry>* entries;

  void handle(std::int32_t row, std::int32_t column, double value) const {
    // No product may overflow, or it could not be verified.
    if (!(std::abs(value) < 1e290))
      throw input_error(
          fmt::format("the value in row {}, column {} is too large", row + 1, column + 1));
    entries->push_back({row, column, value});
  }
  entry_list get_chunk_handler(int64_t /*offset*/) const { return *this; }
};

void check_header(const market::matrix_market_header& header, int64_t memory_bytes) {
  if (header.object != market::matrix) throw input_error("it holds a vector, and not a matrix");
  if (header.format != market::coordinate)
    throw input_error("it holds a dense array; spmv needs the coordinate format");
  if (header.field == market::complex)
    throw input_error("its values are complex; spmv takes real, integer or pattern matrices");
  if (header.nrows == 0 || header.ncols == 0 || header.nnz == 0)
    throw input_error("the matrix has no entries");
  const bool mirrored = header.symmetry != market::general;
  if (mirrored && header.nrows != header.ncols)
    throw input_error("a matrix with a symmetry must be square");
  if (std::max({header.nrows, header.ncols, header.nnz}) > max_matrix_count / (mirrored ? 2 : 1))
    throw input_error("the matrix is too large for 32-bit indices");
  // The entries and their CSR while it is read; later that CSR and a case's.
  const int64_t bytes = 28 * header.nnz * (mirrored ? 2 : 1) + 16 * header.nrows + 8 * header.ncols;
  if (bytes > memory_bytes)
    throw input_error(fmt::format("the matrix needs {} of memory, but {} is available",
                                  format_bytes(bytes), format_bytes(memory_bytes)));
}

/// The values do not change the time.
std::string name_of(const sparse_matrix& a, const std::string& path) {
  auto hash = static_cast<std::uint64_t>(a.columns);
  for (const auto* list : {&a.starts, &a.indices}) {
    for (const std::int32_t index : *list) hash = (hash + index + 1) * 0x9e3779b97f4a7c15;
  }
  return fmt::format("{}-{:04x}", as_word(std::filesystem::path(path).stem().string()), hash >> 48);
}

sparse_matrix read_entries(const std::string& path, int64_t memory_bytes) {
  checked_lines lines(path);
  std::istream text(&lines);
  text.exceptions(std::ios::badbit);
  market::matrix_market_header header;
  market::read_header(text, header);
  check_header(header, memory_bytes);
  lines.words = header.field == market::pattern ? 2 : 3;
  std::vector<matrix_entry> entries;
  entries.reserve(market::get_storage_nnz(header, {}));
  entry_list list{&entries};
  market::read_matrix_market_body<entry_list, market::compile_coordinate_only>(text, header, list,
                                                                               1);
  auto a = matrix_of(header.nrows, header.ncols, std::move(entries));
  a.name = name_of(a, path);
  return a;
}

}  // namespace

sparse_matrix read_matrix(const std::string& path, int64_t memory_bytes) {
  return with_context("'" + path + "'", [&] {
    try {
      return read_entries(path, memory_bytes);
    } catch (const market::fmm_error& error) {
      throw input_error(error.what());
    }
  });
}

}  // namespace rafter
