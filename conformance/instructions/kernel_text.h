// Turns rows of table.inc into PTX. The table's opening comment gives the notation.
#pragma once
#include <sstream>

#include "images.h"
#include "inputs.h"

// What every row may use.
static const char OPENING[] = R"(
.version 8.7
.target sm_90
.address_size 64
.const .align 16 .u32 CONSTANTS[8] = {1, 0x80ff7f01, 3, 4, 5, 6, 7, 0xfffffff8};

.func (.reg .b32 d) difference(.reg .b32 a, .reg .b32 b) { sub.u32 d, a, b; ret; }

.func (.reg .b32 d) factorial(.reg .b32 n, .reg .b32 product) {
  .reg .pred done;
  mov.b32 d, product; setp.eq.u32 done, n, 0; @done ret;
  mul.lo.u32 d, d, n; sub.u32 n, n, 1; call (d), factorial, (n, d); ret;
}

.func (.param .align 8 .b8 result[16]) rotated(.param .align 8 .b8 given[16]) {
  .reg .b32 a, b, c;
  .reg .b64 address;
  mov.u64 address, given; ld.local.b32 a, [address]; ld.param.b32 b, [given+4]; ld.param.b32 c, [given+12];
  ld.param.b64 address, [given+8];
  st.param.v2.b32 [result], {b, c}; st.param.b64 [result+8], address; st.param.b16 [result+14], a; ret;
}

.visible .entry rows(.param .u64 inputs, .param .u64 outputs) {
  .shared .align 16 .b8 slots[2048];
  .local .align 16 .b8 own[16];
  .reg .b32 t, thread, slot;
  .reg .b64 wide, spare, table, tile, from, to, place, private;
  mov.u32 t, %tid.x; mov.u32 thread, %ctaid.x; mad.lo.u32 thread, thread, 128, t;
  mov.u32 slot, slots; mad.lo.u32 slot, t, 16, slot; mov.u64 private, own;
  ld.param.u64 table, [inputs]; ld.param.u64 tile, [outputs];
  mad.wide.u32 from, thread, 8, table; mad.wide.u32 to, thread, 8, tile; mad.wide.u32 place, thread, 16, tile;
  and.b32 t, thread, -32; mad.wide.u32 tile, t, 64, tile;
)";

struct Register {
  std::string type;
  int index;  // Of an input: which of its type. Of an output: its column in the results.
};

struct Case {
  std::string text, bound;
  std::vector<Register> inputs, outputs;
};

// A row goes on over the indented lines that follow it.
static std::vector<std::string> rows_of(const char *table) {
  std::vector<std::string> rows;
  std::istringstream lines(table);
  for (std::string line; getline(lines, line);) {
    if (line.empty() || line[0] == '#') continue;
    if (line[0] == ' ') rows.back() += line.substr(line.find_first_not_of(' ') - 1);
    else rows.push_back(line);
  }
  return rows;
}

static std::vector<std::string> alternatives(const std::string &row) {
  const size_t open = row.find('<'), close = row.find('>', open);
  if (open == std::string::npos) return {row};
  std::vector<std::string> all;
  std::istringstream choices(row.substr(open + 1, close - open - 1) + ",");
  for (std::string choice; getline(choices, choice, ',');)
    for (const std::string &rest : alternatives(row.substr(close + 1))) all.push_back(row.substr(0, open) + choice + rest);
  return all;
}

class KernelText {
 public:
  int columns = 0;

  Case add(const std::string &text) {
    const size_t tilde = text.find('~');
    current = {text.substr(0, tilde), tilde == std::string::npos ? "" : text.substr(tilde + 1)};
    before = after = "";
    std::string code;
    std::istringstream statements(current.text);
    for (std::string statement; getline(statements, statement, ';');) code += substitute(statement) + ";\n";
    body += "{\n" + before + code + after + "}\n";
    return current;
  }

  std::string module() const { return OPENING + body + "ret;\n}\n"; }

 private:
  Case current;
  std::string body, before, after, first_type, last_type;

  static std::string at(const char *base, int column, int extra = 0) {
    return "[" + std::string(base) + "+" + std::to_string(8 * THREADS * column + extra) + "]";
  }

  static bool is_type(const std::string &word) {
    return input_column(word, 0) < int(TYPES.size()) * INPUTS_PER_TYPE;
  }

  static std::string register_type(const std::string &any_type) {
    const std::string type = values_of(any_type);
    if (type == "pred") return type;
    return type == "b16" || type == "f16" || type == "bf16" ? "b16" : type.find("64") != std::string::npos ? "b64" : "b32";
  }

  // Declares a register at its first mention in a case.
  bool declare(const std::string &name, const std::string &type) {
    const std::string declaration = ".reg ." + register_type(type) + " " + name + ";\n";
    if (before.find(declaration) != std::string::npos) return false;
    before += declaration;
    return true;
  }

  std::string read(const std::string &type, int index) {
    const std::string name = "in" + std::to_string(index) + "_" + type, held = register_type(type);
    if (!declare(name, type)) return name;
    current.inputs.push_back({type, index});
    const std::string address = at("from", input_column(type, index));
    if (held == "pred") before += "ld.global.b32 t, " + address + ";\nsetp.ne.b32 " + name + ", t, 0;\n";
    else before += "ld.global." + held + " " + name + ", " + address + ";\n";
    return name;
  }

  std::string write(const std::string &type, const std::string &letter) {
    const std::string name = "out" + letter + "_" + type, held = register_type(type);
    if (!declare(name, type)) return name;
    before += "mov." + held + " " + name + ", 0;\n";
    if (held == "pred") after += "selp.b32 t, 1, 0, " + name + ";\nst.global.b32 " + at("to", columns) + ", t;\n";
    else after += "st.global." + held + " " + at("to", columns) + ", " + name + ";\n";
    current.outputs.push_back({type, columns++});
    return name;
  }

  // Sixteen bytes of a thread's own, which start as two inputs and end as two results.
  std::string scratch(const std::string &space, const std::string &base, int offset) {
    const std::string name = space + "_slot", type = last_type.empty() || last_type == "pred" ? "b64" : last_type;
    if (!declare(name, "b64")) return name;
    before += (space == "shared" ? "cvt.u64.u32 " + name + ", " + base : "add.u64 " + name + ", " + base + ", " + std::to_string(offset)) + ";\n";
    const int first = space == "global" ? 0 : 2;
    before += "ld.global.b64 wide, " + at("from", input_column(type, first)) + ";\nld.global.b64 spare, " +
              at("from", input_column("b64", first + 3)) + ";\nst." + space + ".v2.b64 [" + name + "], {wide, spare};\n";
    if (space == "global") columns += 2;
    after += "ld." + space + ".v2.b64 {wide, spare}, [" + name + "];\n";
    after += "st.global.b64 " + at("to", columns) + ", wide;\nst.global.b64 " + at("to", columns + 1) + ", spare;\n";
    current.outputs.push_back({type, columns++});
    current.outputs.push_back({"b64", columns++});
    return name;
  }

  // The objects follow the inputs.
  std::string image(const std::string &geometry, bool surface) {
    int index = 0;
    while (GEOMETRIES.at(index).name != geometry) index++;
    const std::string address = at("table", TYPES.size() * INPUTS_PER_TYPE, 16 * index + 8 * surface);
    if (declare("image", "b64")) before += "ld.global.b64 image, " + address + ";\n";
    return "image";
  }

  std::string operand(const std::string &word) {
    const size_t bar = word.find('_');
    const std::string head = word.substr(0, bar), named = bar == std::string::npos ? "" : word.substr(bar + 1);
    if (head.empty() || head.size() > 2 || (head.size() == 2 && !isdigit(head[1]))) return word;
    const int letter = head[0], many = head.size() == 2 ? head[1] - '0' : 0;
    const std::string type = !named.empty() ? named : letter >= 'D' ? first_type : last_type;
    if (letter >= 'A' && letter <= 'F') {
      if (!many) return letter < 'D' ? read(type, letter - 'A') : write(type, head);
      std::string list;
      for (int i = 0; i < many; i++)
        list += (i ? ", " : "{") + (letter < 'D' ? read(type, 8 * (letter - 'A') + i) : write(type, head + std::to_string(i)));
      return list + "}";
    }
    if (head == "P" || head == "Q") return write("pred", head);
    if (head == "M" || head == "N") return read("count", head == "M");
    if (head == "G") return scratch("global", "place", 8 * THREADS * columns);
    if (head == "S") return scratch("shared", "slot", 0);
    if (head == "L") return scratch("local", "private", 0);
    if (head == "I" || head == "U") return image(named, head == "U");
    if (head == "T") return "table+" + std::to_string(8 * THREADS * input_column("b64", 0) + 8 * 1024);
    if (head != "W") return word;
    for (int i = 0; i < 8; i++) current.outputs.push_back({"b64", columns++});
    return "tile+" + std::to_string(8 * THREADS * (columns - 8));
  }

  std::string substitute(const std::string &statement) {
    std::string text;
    first_type = last_type = "";
    for (size_t start = 0, end; start < statement.size(); start = end) {
      for (end = start; isalnum(statement[end]) || statement[end] == '_';) end++;
      end += end == start;
      const std::string word = statement.substr(start, end - start);
      const bool modifier = start > 0 && statement[start - 1] == '.';
      if (modifier && is_type(word)) last_type = word, first_type = first_type.empty() ? word : first_type;
      text += modifier ? word : operand(word);
    }
    return text;
  }
};
