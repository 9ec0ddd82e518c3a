//! Joins the device code of separately compiled objects into one module, in an object of its own.
//!
//! Such an object holds its unit's id and bitcode, and at start-up hands the function that registers its
//! kernels to `__cudaRegisterLinkedBinary_<id>`. The object made here holds the joined code, and defines
//! that function for each unit.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::path::{Path, PathBuf};

use warploom_fatbin::{Kind, MAGIC, WRAPPER_MAGIC};

use crate::front_end::{UNTOUCHED_IR, internal};
use crate::{Error, Result, Toolchain, edits, read, read_text, write};

const ID_LENGTH: usize = 16;

/// The bitcode of each translation unit, by its id.
pub type Units = BTreeMap<String, Vec<u8>>;

/// The units in these objects and static libraries that no device link among them has joined yet.
pub fn unlinked_units(files: &[PathBuf]) -> Result<Units> {
    let (mut units, mut linked) = (Units::new(), Vec::new());
    for file in files {
        let bytes = read(file)?;
        // A container delimits itself, so neither the object's format nor the library's needs reading.
        let starts = (0..bytes.len()).filter(|&start| bytes[start..].starts_with(&MAGIC.to_le_bytes()));
        for entry in starts.filter_map(|start| warploom_fatbin::entries(&bytes[start..]).ok()).flatten() {
            let contents =
                || entry.contents().map_err(|why| Error::Usage(format!("{}: {why}", file.display())));
            match entry.kind {
                Kind::LINKED_UNITS => {
                    linked.extend(String::from_utf8_lossy(&contents()?).lines().map(str::to_owned))
                }
                Kind::RELOCATABLE => {
                    let contents = contents()?;
                    let unit = contents
                        .split_at_checked(ID_LENGTH)
                        .filter(|(id, _)| id.iter().all(u8::is_ascii_hexdigit));
                    units.extend(
                        unit.map(|(id, bitcode)| (String::from_utf8_lossy(id).into(), bitcode.to_vec())),
                    );
                }
                _ => {}
            }
        }
    }
    units.retain(|id, _| !linked.contains(id));
    Ok(units)
}

impl Toolchain {
    pub(crate) fn device_link(&self, units: &Units, object: &Path) -> Result<()> {
        let work = self.scratch()?;
        let joined = edits::pass_by_address(&self.join(units, &work)?);
        let code = self.finish(&edits::close_module(&joined), &work)?;
        code.check_resolved("device link")?;
        let ids: String = units.keys().flat_map(|id| [id, "\n"]).collect();
        let source = work.join("register.ll");
        write(&source, registration(&code.container(&[(Kind::LINKED_UNITS, ids.as_bytes())]), units))?;
        self.run(self.clang.command().args(["-c", "-fPIC", "-w", "-o"]).args([object, &source]))
    }

    fn join(&self, units: &Units, work: &Path) -> Result<String> {
        let (empty, joined) = (work.join("empty.ll"), work.join("joined.ll"));
        write(&empty, "")?;
        let mut command = self.device_ir_command();
        command.args(UNTOUCHED_IR.split(' ')).arg("-o").args([&joined, &empty]);
        for (id, bitcode) in units {
            write(&work.join(id), bitcode)?;
            internal(&mut command, "-mlink-bitcode-file", work.join(id));
        }
        self.run(&mut command)?;
        read_text(&joined)
    }
}

/// Host IR that registers `container` once, when the first unit asks.
fn registration(container: &[u8], units: &Units) -> String {
    let mut ir = format!(
        r#"@container = private constant {container}, section ".nv_fatbin", align 8
@wrapper = private constant {{ i32, i32, ptr, ptr }} {{ i32 {WRAPPER_MAGIC}, i32 1, ptr @container, ptr null }}
@handle = private global ptr null

declare ptr @__cudaRegisterFatBinary(ptr)
declare void @__cudaRegisterFatBinaryEnd(ptr)
declare void @__cudaUnregisterFatBinary(ptr)
declare i32 @atexit(ptr)

define private void @unregister() {{
  %handle = load ptr, ptr @handle
  call void @__cudaUnregisterFatBinary(ptr %handle)
  ret void
}}

define private void @register(ptr %register_unit) {{
  %known = load ptr, ptr @handle
  %first = icmp eq ptr %known, null
  br i1 %first, label %start, label %unit
start:
  %new = call ptr @__cudaRegisterFatBinary(ptr @wrapper)
  store ptr %new, ptr @handle
  call i32 @atexit(ptr @unregister)
  br label %unit
unit:
  %handle = load ptr, ptr @handle
  call void %register_unit(ptr %handle)
  call void @__cudaRegisterFatBinaryEnd(ptr %handle)
  ret void
}}
"#,
        container = edits::byte_array(container)
    );
    for id in units.keys() {
        _ = writeln!(ir, "@__cudaRegisterLinkedBinary_{id} = weak alias void (ptr), ptr @register");
    }
    ir
}
